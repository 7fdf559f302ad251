"""Results as a JUnit report, one test case to a script."""

import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from .report import Result, describe_failures

# XML 1.0 has no way to write these, even escaped.
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def junit_report(results: Sequence[Result]) -> str:
    root = Element("testsuites")
    suite = SubElement(
        root,
        "testsuite",
        name="whybot",
        tests=str(len(results)),
        failures=str(sum(bool(result.failures) for result in results)),
        errors=str(sum(result.error is not None for result in results)),
        time=f"{sum(result.seconds for result in results):.3f}",
    )
    for result in results:
        case = SubElement(
            suite,
            "testcase",
            classname=result.path.parent.as_posix(),
            name=result.path.name,
            file=result.path.as_posix(),
            time=f"{result.seconds:.3f}",
        )
        if result.error:
            SubElement(case, "error", message=str(result.error))
        elif result.failures:
            text = describe_failures(result)
            SubElement(case, "failure", message=text.partition("\n")[0]).text = text
    indent(root)
    body = _UNWRITABLE.sub("\N{REPLACEMENT CHARACTER}", tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="utf-8"?>\n{body}\n'
