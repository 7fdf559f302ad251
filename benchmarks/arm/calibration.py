"""How far from the truth `whybot calibrate` ends, from random camera poses in PyBullet."""

import argparse
import statistics

from whybot.assistant.body.real.rehearsal import rehearse
from whybot.world.errors import DeviceError


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--poses", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1000)
    options = parser.parse_args()
    errors = []
    for seed in range(options.seed, options.seed + options.poses):
        try:
            fit, error = rehearse(seed, 0.003, lambda _: None)
        except DeviceError as refusal:
            print(f"seed {seed}: refused: {refusal}")
            continue
        errors.append(error * 1000)
        print(f"seed {seed}: residual {fit.residual * 1000:.2f} mm, error {errors[-1]:.2f} mm")
    print(
        f"{sum(error <= 3 for error in errors)} of {options.poses} within 3 mm; "
        f"median {statistics.median(errors):.2f} mm, worst {max(errors):.2f} mm"
    )


if __name__ == "__main__":
    main()
