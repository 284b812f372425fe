"""Maps the three source folders under `orepipe.` and compiles the kernels."""

import os
import platform
import shutil
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

LAYERS = ("cli", "formats", "miners")
KERNEL_MARK = "# cython: language_level=3"
INCLUDE = Path("build/include")
CORES = os.cpu_count() or 1

COMPILER_FLAGS = ["-O3", "-g0", "-std=c++20", "-Wno-unused-function"]
if platform.machine() == "x86_64":
    COMPILER_FLAGS.append("-mpopcnt")  # part of x86-64-v2, which NumPy needs too

DIRECTIVES = {
    "boundscheck": False,
    "wraparound": False,
    "cdivision": True,
    "initializedcheck": False,
}


def files(pattern):
    return sorted(path for layer in LAYERS for path in Path(layer).rglob(pattern))


def dotted(path):
    return ".".join(("orepipe", *path.with_suffix("").parts))


def remove_former_kernels(names):
    """A binary from an earlier build would be imported in place of the module's source."""
    for root in (Path(), *Path("build").glob("lib*/orepipe")):
        for binary in [path for layer in LAYERS for path in (root / layer).rglob("*.so")]:
            if dotted(binary.relative_to(root).with_suffix("")) not in names:
                binary.unlink()


def kernels():
    # A cimport looks for a .pxd under its package name, which the source folders do not spell.
    for header in files("*.pxd"):
        copy = INCLUDE / "orepipe" / header
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(header, copy)
    extensions = [
        Extension(dotted(path), [str(path)], language="c++", extra_compile_args=COMPILER_FLAGS)
        for path in files("*.py")
        if path.read_text(encoding="utf-8").startswith(KERNEL_MARK)
    ]
    remove_former_kernels({extension.name for extension in extensions})
    return cythonize(
        extensions,
        build_dir="build/cython",
        include_path=[str(INCLUDE)],
        compiler_directives=DIRECTIVES,
        nthreads=CORES,
    )


if __name__ == "__main__":
    setup(
        package_dir={f"orepipe.{layer}": layer for layer in LAYERS},
        packages=[dotted(path.parent) for path in files("__init__.py")],
        package_data={"": ["py.typed", "*.pxd", "*.txt", "*.html", "*.css", "*.js"]},
        # The Makefile builds in place first; pip would compile it all again in a temporary folder.
        ext_modules=[] if os.environ.get("OREPIPE_KERNELS") == "built" else kernels(),
        options={"build_ext": {"parallel": CORES}},
    )
