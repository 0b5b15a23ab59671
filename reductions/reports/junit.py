"""Searches as JUnit XML, for graders and CI."""

from collections.abc import Mapping, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from reductions.checking.search import VerifyResult
from reductions.loading import address_of
from reductions.reports.terminal import harmless


def junit_text(results: Sequence[VerifyResult], unloadable: Mapping[str, str]) -> str:
    """A violation is a failure. A search that is undecided, or could not start, is an error."""
    suite = Element("testsuite", name="reductions verify")
    for result in results:
        case = _case(suite, address_of(result.reduction), result.reduction.name, result.seconds)
        if found := result.counterexample:
            detail = SubElement(case, "failure", type=found.kind, message=harmless(found.message))
        elif result.doubt:
            detail = SubElement(case, "error", type="undecided", message=result.doubt)
        else:
            detail = SubElement(case, "system-out")
        detail.text = str(result)
    for name, message in unloadable.items():
        detail = SubElement(_case(suite, name, name, 0), "error", type="bad input")
        detail.set("message", harmless(message.splitlines()[-1]))
        detail.text = harmless(message)
    suite.set("tests", str(len(suite)))
    for outcome in ("failure", "error"):
        suite.set(f"{outcome}s", str(len(suite.findall(f"testcase/{outcome}"))))
    root = Element("testsuites")
    root.append(suite)
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, "unicode")}\n'


def _case(suite: Element, origin: str, name: str, seconds: float) -> Element:
    return SubElement(
        suite, "testcase", classname=harmless(origin), name=harmless(name), time=f"{seconds:.3f}"
    )
