"""From what a user names (a class, a name, a file or a chain) to problems and reductions."""

import builtins
import sys
from collections.abc import Sequence
from contextlib import chdir, redirect_stdout, suppress
from importlib.util import find_spec
from os import PathLike
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar
from zlib import crc32

from instances.errors import InputError
from instances.problem import Problem
from reductions import sources
from reductions.chain import Chain
from reductions.checking.tracebacks import user_traceback
from reductions.reduction import Reduction, ready
from reductions.registry import defined_in, problem_named, reduction_named

T = TypeVar("T")
ReductionLike = Reduction | type[Reduction] | str | PathLike[str] | Sequence[Any]
ProblemLike = type[Problem] | str

USER_MODULE_PREFIX = "reductions_user_"
_OUR_PACKAGES = ("instances", "solvers")


def find_reduction(name: ReductionLike) -> Reduction:
    """A class, a catalogue name, ``file.py``, ``file.py:ClassName``, or a chain ``a,b,c``."""
    found = find_reductions(name)
    if len(found) > 1:
        classes = ", ".join(type(reduction).__name__ for reduction in found)
        raise InputError(f"{name} defines {classes}; choose one, as in {name}:ClassName")
    return found[0]


def find_reductions(name: ReductionLike) -> list[Reduction]:
    """As `find_reduction`, but a file gives all of the reductions that it defines."""
    if isinstance(name, list | tuple):
        return [Chain([find_reduction(step) for step in name])]
    if not isinstance(name, str | PathLike):
        return [ready(name)]  # type: ignore[arg-type]
    text = str(name)
    if "," in text and not Path(file_of(text) or "").is_file():
        return find_reductions([step.strip() for step in text.split(",")])
    if not file_of(text):
        return [ready(reduction_named(text))]
    classes = _classes_in_file(text, Reduction)
    # A shared base class need not be complete.
    complete = [kind for kind in classes if _is_complete(kind) or not kind.__subclasses__()]
    return [ready(kind) for kind in complete]


def _is_complete(kind: type[Reduction]) -> bool:
    has_ends = hasattr(kind, "source") and hasattr(kind, "target")
    return has_ends and kind.construct is not Reduction.construct


def find_problem(name: ProblemLike) -> type[Problem]:
    """A class, a catalogue name, ``file.py`` or ``file.py:ClassName``."""
    if not isinstance(name, str):
        return name
    if not file_of(name):
        return problem_named(name)
    found = _classes_in_file(name, Problem)
    if len(found) > 1:
        classes = ", ".join(problem.__name__ for problem in found)
        raise InputError(f"{name} defines {classes}; choose one, as in {name}:ClassName")
    return found[0]


def file_of(name: str) -> str | None:
    """The Python file that a name refers to, if it does."""
    return next((part for part in (name, name.rpartition(":")[0]) if part.endswith(".py")), None)


def address_of(reduction: Reduction) -> str:
    """What to type on the command line to name this reduction."""
    if isinstance(reduction, Chain):
        return ",".join(map(address_of, reduction.steps))
    kind = type(reduction)
    module = sys.modules.get(kind.__module__)
    if kind.__module__.startswith("reductions.") or not getattr(module, "__file__", None):
        return reduction.name
    path = Path(str(module and module.__file__))
    shown = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
    return f"{shown}:{kind.__name__}"


def load_file(file: str | Path) -> ModuleType:
    """Run a user's Python file as a module, unless it has run and nothing was edited since.

    It may import the modules beside it, and those of its package.
    """
    path = Path(file).absolute()
    sources.watch()
    sources.forget_edited()
    try:
        code = sources.read(str(path))
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}") from None
    _look_in(_import_roots(path.parent))
    name = f"{USER_MODULE_PREFIX}{crc32(bytes(path) + code):08x}"
    if name in sys.modules:
        return sys.modules[name]
    module = sys.modules[name] = ModuleType(name)
    module.__file__, module.__package__ = str(path), _package_name(path.parent)
    if any((path.parent / f"{package}.py").exists() for package in _OUR_PACKAGES):
        module.__dict__["__builtins__"] = vars(builtins) | {"__import__": _importer(path.parent)}
    try:
        with redirect_stdout(sys.stderr), chdir(Path.cwd()):
            exec(compile(code, path, "exec"), module.__dict__)
    except (Exception, SystemExit) as error:
        del sys.modules[name]
        raise InputError(f"{file} could not be loaded:\n{user_traceback(error)}") from None
    return module


def _classes_in_file(name: str, base: type[T]) -> list[type[T]]:
    file = file_of(name) or name
    module = load_file(file)
    if file == name:
        found = defined_in(module, base)
    else:
        chosen = getattr(module, name.rpartition(":")[2], None)
        found = [chosen] if isinstance(chosen, type) and issubclass(chosen, base) else []
    if not found:
        raise InputError(f"{name}: no subclass of {base.__name__} was found")
    return found


_user_folders: list[Path] = []


def _look_in(folders: list[Path]) -> None:
    """Let a file import its neighbours, and not those of a file that was loaded earlier."""
    for earlier in [known for known in _user_folders if known not in folders]:
        _user_folders.remove(earlier)
        sys.path[:] = [entry for entry in sys.path if entry != str(earlier)]
        for name in _imported_from([earlier]):
            if not name.startswith(USER_MODULE_PREFIX):
                sources.unload(name.partition(".")[0])
    for folder in folders:
        if str(folder) not in sys.path:
            sys.path.append(str(folder))
            _user_folders.append(folder)


def _top_package(folder: Path) -> Path:
    """The outermost package around a folder, or else the folder itself."""
    top = folder.resolve()
    while top != top.parent and (top.parent / "__init__.py").is_file():
        top = top.parent
    return top


def _import_roots(folder: Path) -> list[Path]:
    top = _top_package(folder)
    return [folder, top.parent] if (top / "__init__.py").is_file() else [folder]


def _package_name(folder: Path) -> str:
    """What relative imports start from: the package's own name, unless that leads elsewhere."""
    top = _top_package(folder)
    inner = folder.resolve().relative_to(top).parts
    with suppress(ValueError):  # The name is that of a module without a spec.
        spec = find_spec(top.name) if top.name.isidentifier() else None
        if spec and top in (Path(x).resolve() for x in spec.submodule_search_locations or ()):
            return ".".join([top.name, *inner])
    alias = f"{USER_MODULE_PREFIX}package_{crc32(bytes(top)):08x}"
    sources.aliases[alias] = top
    return ".".join([alias, *inner])


def modules_in(folder: Path) -> list[str]:
    """The user's loaded modules that are in this folder, its packages or the package around it."""
    return _imported_from([folder, _top_package(folder).parent])


def _imported_from(roots: list[Path]) -> list[str]:
    def root(name: str, file: Path) -> Path:
        depth = name.count(".") + (file.stem == "__init__")
        return file.parents[min(depth, len(file.parents) - 1)]

    modules = sources.users_modules().items()
    return [
        name for name, file in modules if name != "__main__" and root(name, Path(file)) in roots
    ]


def _importer(folder: Path) -> Any:
    """In a user's file, ``import solvers`` means their own solvers.py, if they have one."""

    def import_(name: str, *arguments: Any, **options: Any) -> ModuleType:
        if name in _OUR_PACKAGES and (folder / f"{name}.py").exists():
            return load_file(folder / f"{name}.py")
        return __import__(name, *arguments, **options)

    return import_
