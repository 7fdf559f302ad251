"""franky-sim with two cubes. It runs in franky-sim's own environment, so it imports no whybot.

The cubes' poses go to the JSON file named on the command line. SIGUSR1 trips a reflex, which
franky-sim never does by itself.
"""

import json
import math
import random
import signal
import sys
from pathlib import Path
from xml.etree import ElementTree

from franky_sim import SimulationServer
from franky_sim.franka_robot_protocol import MoveStatus, RobotCommand
from franky_sim.franka_server import BaseCommand
from franky_sim.mujoco_simulator import MujocoSimulator

TICKS = 20  # milliseconds between reports
CUBES = {"red_block": (0.025, -0.1), "blue_block": (0.02, 0.1)}  # half side, and y


def trip_reflex(server):
    motion = server.current_motion_id
    server.stop_motion(send_preemption_signal=False)
    server.reset_current_motion_id()
    server.send_state()
    BaseCommand.send_response(
        server._tcp_socket, RobotCommand.kMove, motion, MoveStatus.kReflexAborted
    )


def main(state_file, seed):
    draw, reflexes = random.Random(seed).uniform, []
    signal.signal(signal.SIGUSR1, lambda *_: reflexes.append(True))
    with MujocoSimulator() as simulator:
        simulator.add_robot()
        for name, (half, y) in CUBES.items():
            place = f"{draw(0.42, 0.56)} {y + draw(-0.03, 0.03)} {half}"
            turn = f"0 0 {draw(-0.7, 0.7)}"
            body = ElementTree.SubElement(
                simulator.worldbody, "body", name=name, pos=place, euler=turn
            )
            ElementTree.SubElement(body, "freejoint")
            ElementTree.SubElement(body, "geom", type="box", size=f"{half} {half} {half}")
        with SimulationServer(simulator, ["127.0.0.1"]) as server:
            hand = simulator.data.body("robot0_hand")
            while True:
                before = hand.xpos.copy()
                for _ in range(TICKS):
                    server.run_once()
                if reflexes and server.robot_servers[0].current_motion_id:
                    reflexes.clear()
                    trip_reflex(server.robot_servers[0])
                bodies = {name: simulator.data.body(name) for name in CUBES}
                state = {
                    "cubes": {name: [*body.xpos, *body.xquat] for name, body in bodies.items()},
                    "speed": math.dist(hand.xpos, before) * 1000 / TICKS,
                    "time": simulator.data.time,
                }
                draft = state_file.with_suffix(".new")
                draft.write_text(json.dumps(state))
                draft.replace(state_file)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
