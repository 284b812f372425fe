"""Maps the three source folders under `orepipe.` and compiles the kernels."""

import gc
import os
import platform
import shutil
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

LAYERS = ("cli", "formats", "miners")
KERNEL_MARK = "# cython: language_level=3"
CORES = os.cpu_count() or 1
# `make test-checked` builds a second copy of the kernels, which checks every access to memory.
CHECKED = os.environ.get("OREPIPE_KERNELS") == "checked"
BUILD = Path("build/checked" if CHECKED else "build")
INCLUDE = BUILD / "include"

# Cython's helper code is compiled once, into this module, and not into every kernel.
SHARED_MODULE = "orepipe.miners._cython"
# Parsing these would be a third of the compiler's work, so they are precompiled.
HEADER = INCLUDE / "common.hpp"
COMMON = "Python.h algorithm atomic bit cmath ios new queue stdexcept string typeinfo vector"
# Most of a kernel's C++ handles Python objects and is not hot. The compiler is spared a seventh of
# its work if a call releases each object, and if the code that runs once at import is unoptimised.
THRIFT = """
#undef Py_DECREF
#undef Py_XDECREF
#define Py_DECREF(object) Py_DecRef((PyObject *)(object))
#define Py_XDECREF Py_DECREF
#ifndef __clang__
#define CYTHON_SMALL_CODE __attribute__((cold, optimize("O0")))
#endif
"""

COMPILER_FLAGS = ["-O3", "-g0", "-std=c++20", "-Wno-unused-function"]
if platform.machine() == "x86_64":
    COMPILER_FLAGS.append("-mpopcnt")  # part of x86-64-v2, which NumPy needs too
if CHECKED:
    COMPILER_FLAGS += ["-O1", "-g1", "-fsanitize=address", "-D_GLIBCXX_ASSERTIONS"]

DIRECTIVES = {
    "auto_pickle": False,
    "binding": False,
    "boundscheck": CHECKED,
    "emit_code_comments": False,
    "wraparound": False,
    "cdivision": True,
    "initializedcheck": False,
}


class BuildKernels(build_ext):
    def build_extensions(self):
        includes = [f"-I{folder}" for folder in self.include_dirs]
        if not HEADER.exists():
            lines = (f"#include <{name}>" for name in COMMON.split())
            HEADER.write_text("\n".join(["#define PY_SSIZE_T_CLEAN", *lines, THRIFT]))
            command = [*self.compiler.compiler_so_cxx, *COMPILER_FLAGS, *includes]
            self.spawn([*command, "-x", "c++-header", str(HEADER), "-o", f"{HEADER}.gch"])
        # The longest first, so that no core is left to finish alone.
        self.extensions.sort(key=lambda extension: -os.path.getsize(extension.sources[0]))
        super().build_extensions()


def files(pattern):
    return sorted(path for layer in LAYERS for path in Path(layer).rglob(pattern))


def dotted(path):
    return ".".join(("orepipe", *path.with_suffix("").parts))


def remove_former_kernels(names):
    """A binary from an earlier build would be imported in place of the module's source."""
    for root in (Path(), *BUILD.glob("lib*/orepipe")):
        for binary in [path for layer in LAYERS for path in (root / layer).rglob("*.so")]:
            if dotted(binary.relative_to(root).with_suffix("")) not in names:
                binary.unlink()


def kernels():
    gc.set_threshold(200_000)  # the collector would take a third of Cython's time
    # A cimport looks for a .pxd under its package name, which the source folders do not spell.
    for header in files("*.pxd"):
        copy = INCLUDE / "orepipe" / header
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(header, copy)
    flags = [*COMPILER_FLAGS, "-include", str(HEADER)]
    extensions = [
        Extension(dotted(path), [str(path)], language="c++", extra_compile_args=flags)
        for path in files("*.py")
        if path.read_text(encoding="utf-8").startswith(KERNEL_MARK)
    ]
    extensions.append(Extension(SHARED_MODULE, ["_cython.c"], extra_compile_args=["-O2", "-g0"]))
    remove_former_kernels({extension.name for extension in extensions})
    return cythonize(
        extensions,
        build_dir=str(BUILD / "cython"),
        include_path=[str(INCLUDE)],
        compiler_directives=DIRECTIVES,
        shared_utility_qualified_name=SHARED_MODULE,
        shared_utility_features_disabled=["MemoryView"],
        nthreads=CORES,
    )


if __name__ == "__main__":
    setup(
        package_dir={f"orepipe.{layer}": layer for layer in LAYERS},
        packages=[dotted(path.parent) for path in files("__init__.py")],
        package_data={"": ["py.typed", "*.pxd", "*.txt", "*.json", "*.html", "*.css", "*.js"]},
        # The Makefile builds in place first; pip would compile it all again in a temporary folder.
        ext_modules=[] if os.environ.get("OREPIPE_KERNELS") == "built" else kernels(),
        cmdclass={"build_ext": BuildKernels},
        options={"build": {"build_base": str(BUILD)}, "build_ext": {"parallel": CORES}},
    )
