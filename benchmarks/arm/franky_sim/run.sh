#!/bin/sh
# The Franka driver against franky-sim. Arguments go to stacking.py.
# Everything runs in a network namespace of its own, where loopback is the only interface.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
venv=$here/../../../.venv
simulator=${FRANKY_SIM_ENV:-$venv/franky-sim}

if [ ! -x "$simulator/bin/franky-sim" ]; then
    echo "Installing franky-sim (about 700 MB) into $simulator"
    "$venv/bin/python" -m venv "$simulator"
    "$simulator/bin/pip" install --quiet 'franky-sim>=1.0.4,<1.1'
fi
"$venv/bin/python" -c 'import franky' 2>/dev/null || "$venv/bin/pip" install --quiet 'franky-control>=2,<3'

export FRANKY_SIM_PYTHON="$simulator/bin/python" PYTHONPATH="$here" OMP_NUM_THREADS=1
export here venv
exec unshare --map-root-user --net sh -ec '
    ip link set lo up
    "$venv/bin/python" -m pytest -q "$here/test_franka.py"
    "$venv/bin/python" "$here/stacking.py" "$@"' sh "$@"
