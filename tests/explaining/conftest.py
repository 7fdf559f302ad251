import pytest
from support.explaining import restart
from whybot.asp.program import built_in, parse_rules
from whybot.assistant.api import conversation
from whybot.sim.scene_file import load_scene
from whybot.world.logic import Origin

# Fixed here, since the bundled learned rules change whenever they are learned again.
LEARNED = """
%! strength=1 agreeing=47 cases=50
-holds(stable(A),I) :- holds(relation(on,A,B),I), has_surface(B,irregular).
holds(stable(A),I) :- holds(relation(on,A,table),I).
"""


@pytest.fixture(scope="module")
def opened():
    with conversation("thesis_real", arm="none") as dialogue:
        yield dialogue


@pytest.fixture
def talk(opened):
    """Starts a conversation: `talk(rules, scene)`."""

    def start(rules="", scene="thesis_real"):
        learned = parse_rules(LEARNED, "learned.lp", Origin.LEARNED)
        added = parse_rules(rules, "folder/lab.lp", Origin.FILE)
        return restart(opened, load_scene(scene), (*built_in(), *learned, *added))

    return start


@pytest.fixture
def dug_out(talk):
    """The blue and the orange block went to the table, and then the red onto the orange."""
    robot = talk()
    assert len(robot.say("/goal on(red_block,orange_block)").actions) == 6
    return robot
