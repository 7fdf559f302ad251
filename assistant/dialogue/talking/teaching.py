"""Being taught names, words, properties and rules, and forgetting them."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from ....world.answers import Answer, Message, Ref, Status, message
from ....world.goals import Condition, Goal, Impossible
from ....world.logic import Axiom, Origin, Term
from ....world.requests import Forget, ListRules, TeachName, TeachProperty, TeachRule, TeachWord
from ..explaining.composing.citing import citation
from ..explaining.handlers import contradictions
from ..lessons import Lesson, identity, rule_lesson
from ..session import Session

_MOST_RULES_SAID = 5
_MOST_TRIED = 8


def teach_name(session: Session, request: TeachName) -> Answer:
    thing, name = session.scene.things[request.thing], request.name
    for other in session.scene.things.values():
        names = {other.name.casefold(), (other.nickname or "").casefold()}
        if other.id != thing.id and name.casefold() in names:
            taken = message("teach.name_taken", name=name, other=Ref(other.id))
            return _answer(taken, status="refused")
    said = message("teach.name", thing=session.wording.name(thing.id), name=name)
    _learn(session, Lesson("name", identity(thing), name))
    return _answer(said, about=(thing.id,))


def teach_word(session: Session, request: TeachWord) -> Answer:
    _learn(session, Lesson("word", request.word, request.meaning))
    return _answer(message("teach.word", word=request.word, meaning=request.meaning))


def teach_property(session: Session, request: TeachProperty) -> Answer:
    things = session.scene.things
    lessons = [Lesson("property", identity(things[t]), request.property) for t in request.things]
    if request.true:
        _learn(session, *lessons)
    else:
        _unlearn(session, lessons.__contains__)
    said = message(
        "teach.property" if request.true else "teach.not_property",
        things=tuple(map(Ref, request.things)),
        count=len(request.things),
        property=request.property,
    )
    facts = (Term("has_property", (thing, request.property)) for thing in request.things)
    answer = Answer("teach", "ok", (said,), tuple(facts) * request.true, request.things)
    if (then := request.then) is None:
        return answer
    rest = (
        teach_rule(session, then) if isinstance(then, TeachRule) else teach_property(session, then)
    )
    return replace(
        rest, messages=(said, *rest.messages), literals=(*answer.literals, *rest.literals)
    )


def teach_rule(session: Session, request: TeachRule) -> Answer:
    rules = (request.axiom, *request.more)
    about, read_back = _constants(rules), _said(rules)
    if rule_lesson(rules) in session.lessons.all:
        return _answer(message("teach.rule_known", rules=read_back), about=about)
    verdicts = [contradictions(session, rule) for rule in rules]
    if ban := _ban_on_all(session, request.wanted):
        verdicts = [(False, (message("teaching.contradiction", rule=citation(ban, False)),))]
    objections = [objection for _, found in verdicts for objection in found]
    if not all(acceptable for acceptable, _ in verdicts):
        return _answer(*objections, message("teach.rule_not_kept"), status="refused", about=about)
    session.lessons.add(rule_lesson(rules), rules=rules)
    session.reload_knowledge()
    return _answer(message("teach.rule", rules=read_back), *objections, about=about)


def _ban_on_all(session: Session, wanted: tuple[Condition, ...]) -> Axiom | None:
    """A rule that stands in the way, if none of these can be brought about."""
    ban = None
    for condition in wanted[:_MOST_TRIED]:
        result = session.plan(Goal((condition,)))
        if not isinstance(result, Impossible):
            return None
        added = (each.axiom for each in result.rules if each.axiom.origin is not Origin.BUILT_IN)
        ban = ban or next(added, None)
    return ban if len(wanted) <= _MOST_TRIED else None


def forget(session: Session, request: Forget) -> Answer:
    fitting = [lesson for lesson in session.lessons.all if _is_meant(session, lesson, request)]
    if not fitting:
        return _answer(message(f"forget.no_{request.kind}"))
    unwanted = fitting if request.everything else fitting[-1:]
    many = message("forget.many", count=len(unwanted))
    said = _about(session, "forget", unwanted[0]) if len(unwanted) == 1 else many
    _unlearn(session, unwanted.__contains__)
    return _answer(said)


def list_rules(session: Session, request: ListRules) -> Answer:
    if request.taught:
        wanted = Forget(request.taught, thing=request.thing, word=request.word)
        return _list_lessons(session, wanted)
    by_origin = {origin: [a for a in session.axioms if a.origin is origin] for origin in Origin}
    said = [message("rules.built_in", count=len(by_origin.pop(Origin.BUILT_IN)))]
    for origin, axioms in by_origin.items():
        most = (
            len(axioms) if session.detail == "full" or origin is Origin.TAUGHT else _MOST_RULES_SAID
        )
        rules = _said(axioms[:most])
        if rules:
            said.append(message(f"rules.{origin.name.lower()}", count=len(axioms), rules=rules))
        if len(axioms) > most:
            said.append(message("rules.more", count=len(axioms) - most))
    if not by_origin[Origin.TAUGHT]:
        said.append(message("rules.none_taught"))
    return _answer(*said)


def _list_lessons(session: Session, wanted: Forget) -> Answer:
    said = [
        _about(session, "taught", lesson)
        for lesson in session.lessons.all
        if _is_meant(session, lesson, wanted)
    ]
    if wanted.word:
        return _answer(*said or [message("taught.no_word", word=wanted.word)])
    return _answer(message("taught.some" if said else "taught.nothing"), *said)


def _said(rules: Iterable[Axiom]) -> tuple[Message, ...]:
    return tuple(message("rules.rule", rule=rule) for rule in rules)


def _constants(rules: Iterable[Axiom]) -> tuple[str, ...]:
    terms = (part for rule in rules for part in (rule.head, *rule.body) if isinstance(part, Term))
    return tuple(constant for term in terms for constant in term.constants())


def _is_meant(session: Session, lesson: Lesson, request: Forget) -> bool:
    rules = session.lessons.rules_of(lesson)
    mentioned = {lesson.subject, lesson.value, *_constants(rules)}
    thing = session.scene.things[request.thing] if request.thing else None
    return (
        request.kind in ("any", lesson.kind)
        and (not request.axiom or any(_is_same(request.axiom, rule) for rule in rules))
        and (not thing or not mentioned.isdisjoint({thing.id, identity(thing)}))
        and (not request.word or request.word.casefold() in map(str.casefold, mentioned))
    )


def _is_same(said: Axiom, rule: Axiom) -> bool:
    """Whether or not either of them allows exceptions."""
    bodies = [axiom.body[:-1] if axiom.is_default else axiom.body for axiom in (said, rule)]
    return str(replace(said, body=bodies[0])) == str(replace(rule, body=bodies[1]))


def _about(session: Session, section: str, lesson: Lesson) -> Message:
    key = f"{section}.{lesson.kind}"
    if lesson.kind == "rule":
        return message(key, rules=_said(session.lessons.rules_of(lesson)))
    bearers = (t for t in session.scene.things.values() if identity(t) == lesson.subject)
    names = (
        message("name.the", noun=t.name) if lesson.kind == "name" else Ref(t.id) for t in bearers
    )
    thing = next(names, message("forget.absent_thing"))
    return message(key, thing=thing, word=lesson.subject, value=lesson.value)


def _learn(session: Session, *lessons: Lesson) -> None:
    session.lessons.add(*lessons)
    session.reload_knowledge()


def _unlearn(session: Session, unwanted: Callable[[Lesson], bool]) -> None:
    session.lessons.forget(unwanted)
    session.reload_knowledge()


def _answer(*messages: Message, status: Status = "ok", about: tuple[str, ...] = ()) -> Answer:
    return Answer("teach", status, messages, about=about)
