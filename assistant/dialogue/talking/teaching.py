"""Being taught names, words, properties and rules, and forgetting them."""

from collections.abc import Callable

from ....world.answers import Answer, Message, Ref, Status, message
from ....world.logic import Origin, Term
from ....world.requests import Forget, ListRules, TeachName, TeachProperty, TeachRule, TeachWord
from ..explaining.handlers import contradictions
from ..lessons import Lesson, identity
from ..session import Session

_MOST_RULES_SAID = 5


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
    return Answer("teach", "ok", (said,), tuple(facts) * request.true, request.things)


def teach_rule(session: Session, request: TeachRule) -> Answer:
    rule = request.axiom
    about = tuple(
        c for part in (rule.head, *rule.body) if isinstance(part, Term) for c in part.constants()
    )
    if str(rule) in map(str, session.lessons.rules):
        return _answer(message("teach.rule_known", rule=rule), about=about)
    acceptable, objections = contradictions(session, rule)
    if not acceptable:
        return _answer(*objections, message("teach.rule_not_kept"), status="refused", about=about)
    session.lessons.add(Lesson("rule", str(rule)), rule=rule)
    session.reload_knowledge()
    return _answer(message("teach.rule", rule=rule), *objections, about=about)


def forget(session: Session, request: Forget) -> Answer:
    subject = request.thing and identity(session.scene.things[request.thing])
    fitting = [
        lesson
        for lesson in session.lessons.all
        if request.kind in ("any", lesson.kind)
        and (not request.axiom or lesson.subject == str(request.axiom))
        and (
            not request.thing or subject == lesson.subject or _cites(session, lesson, request.thing)
        )
        and (not request.word or _uses_word(session, lesson, request.word))
    ]
    if not fitting:
        return _answer(message(f"forget.no_{request.kind}"))
    unwanted = fitting if request.everything else fitting[-1:]
    said = (
        _forgotten(session, unwanted[0])
        if len(unwanted) == 1
        else message("forget.many", count=len(unwanted))
    )
    _unlearn(session, unwanted.__contains__)
    return _answer(said)


def list_rules(session: Session, request: ListRules) -> Answer:
    by_origin = {origin: [a for a in session.axioms if a.origin is origin] for origin in Origin}
    said = [message("rules.built_in", count=len(by_origin.pop(Origin.BUILT_IN)))]
    for origin, axioms in by_origin.items():
        most = (
            len(axioms) if session.detail == "full" or origin is Origin.TAUGHT else _MOST_RULES_SAID
        )
        rules = tuple(message("rules.rule", rule=axiom) for axiom in axioms[:most])
        if rules:
            said.append(message(f"rules.{origin.name.lower()}", count=len(axioms), rules=rules))
        if len(axioms) > most:
            said.append(message("rules.more", count=len(axioms) - most))
    if not by_origin[Origin.TAUGHT]:
        said.append(message("rules.none_taught"))
    return _answer(*said)


def _constants(session: Session, lesson: Lesson) -> set[str]:
    rules = (rule for rule in session.lessons.rules if str(rule) == lesson.subject)
    terms = (part for rule in rules for part in (rule.head, *rule.body) if isinstance(part, Term))
    return {constant for term in terms for constant in term.constants()}


def _cites(session: Session, lesson: Lesson, thing: str) -> bool:
    return thing in _constants(session, lesson)


def _uses_word(session: Session, lesson: Lesson, word: str) -> bool:
    words = {lesson.subject, lesson.value, *_constants(session, lesson)}
    return word.casefold() in {each.casefold() for each in words}


def _forgotten(session: Session, lesson: Lesson) -> Message:
    if lesson.kind == "rule":
        rule = next(rule for rule in session.lessons.rules if str(rule) == lesson.subject)
        return message("forget.rule", rule=rule)
    things = (t.id for t in session.scene.things.values() if identity(t) == lesson.subject)
    thing = next(map(Ref, things), message("forget.absent_thing"))
    return message(f"forget.{lesson.kind}", thing=thing, word=lesson.subject, value=lesson.value)


def _learn(session: Session, *lessons: Lesson) -> None:
    session.lessons.add(*lessons)
    session.reload_knowledge()


def _unlearn(session: Session, unwanted: Callable[[Lesson], bool]) -> None:
    session.lessons.forget(unwanted)
    session.reload_knowledge()


def _answer(*messages: Message, status: Status = "ok", about: tuple[str, ...] = ()) -> Answer:
    return Answer("teach", status, messages, about=about)
