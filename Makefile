PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
LOWEST := $(CURDIR)/build/lowest
export PATH := $(BIN):$(PATH)

.PHONY: install kernels bytecode dev demo test test-checked test-lowest test-install lint bench clean

# Every target goes through here, so that none runs a stale kernel.
install: .venv/bin/cython
	@$(MAKE) --no-print-directory --jobs 3 kernels bytecode .venv/installed

kernels:
	@"$(BIN)/python" setup.py --quiet build_ext --inplace

bytecode:
	@"$(BIN)/python" -m compileall -q cli formats miners

dev: .venv/dev

# Python compiles a library's module when it is first used, unless it may not save the result.
PIP := "$(BIN)/pip" install --quiet $(if $(PYTHONDONTWRITEBYTECODE),,--no-compile)
# `install` compiles the kernels in place, so pip need not, and can fetch the libraries meanwhile.
EDITABLE := OREPIPE_KERNELS=built PYTHONWARNINGS=ignore $(PIP) --no-build-isolation --editable
# pip's import hook for the three folders would add 5 ms to every run. Links need no hook.
LINK := mkdir -p .venv/layers/orepipe && \
	ln -sf ../../../cli ../../../formats ../../../miners .venv/layers/orepipe/ && \
	echo "$(CURDIR)/.venv/layers" > "$$(ls .venv/lib/*/site-packages/__editable__.orepipe-*.pth)"

.venv/bin/cython: pyproject.toml
	$(PYTHON) -m venv .venv
	$(PIP) --upgrade pip "setuptools>=77" "Cython>=3.3"
	touch $@

.venv/installed: .venv/bin/cython
	$(EDITABLE) .
	$(LINK)
	touch $@

.venv/dev: pyproject.toml | install
	$(EDITABLE) ".[dev]"
	$(LINK)
	touch $@

demo: install
	@$(MAKE) --no-print-directory --jobs 2 -C samples show

test: dev
	"$(BIN)/pytest" --numprocesses auto --dist loadgroup $(ARGS)

# A second copy of the kernels, with bounds checks and AddressSanitizer. It needs GCC.
# The tests run in one process: a fork beside xdist's thread can inherit the sanitizer's lock.
test-checked: dev
	OREPIPE_KERNELS=checked "$(BIN)/python" setup.py --quiet build --build-lib build/checked/lib
	LD_PRELOAD="$$(g++ -print-file-name=libasan.so) $$(g++ -print-file-name=libstdc++.so)" \
		ASAN_OPTIONS=detect_leaks=0 PYTHONMALLOC=malloc PYTHONPATH="$(CURDIR)/build/checked/lib" \
		"$(BIN)/pytest" $(or $(ARGS),tests/miners)

test-lowest: dev build/lowest/installed
	"$(LOWEST)/bin/pytest" --numprocesses auto --dist loadgroup $(ARGS)

# The lowest versions that pyproject.toml allows, around the kernels that are built in place.
# The test tools have no lower bounds, so they come in a second step, which may upgrade nothing.
build/lowest/installed: pyproject.toml | .venv/dev
	uv venv --quiet --clear --python "$(BIN)/python" "$(LOWEST)"
	OREPIPE_KERNELS=built uv pip install --quiet --compile-bytecode --python "$(LOWEST)" \
		--resolution lowest-direct --editable ".[cluster,ja,spacy,tables]"
	uv pip freeze --python "$(LOWEST)" --exclude-editable > "$(LOWEST)/pinned.txt"
	uv pip install --quiet --compile-bytecode --python "$(LOWEST)" --constraint "$(LOWEST)/pinned.txt" \
		pytest pytest-xdist selenium openpyxl pandas polars
	touch $@

test-install: dev
	EXTRAS="cluster ja models spacy tables" tests/install.sh wheel sdist git

# mypy and import-linter need the folders under their installed names.
lint: .venv/dev
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	@mkdir -p build/typing/orepipe
	@ln -sf ../../../cli ../../../formats ../../../miners build/typing/orepipe/
	"$(BIN)/mypy" -p orepipe.cli -p orepipe.formats -p orepipe.miners
	PYTHONPATH=build/typing "$(BIN)/lint-imports" --no-cache

bench: dev
	"$(BIN)/python" -m benchmarks $(if $(DATA),--data "$(DATA)") $(if $(PEERS),--peers "$(PEERS)") $(ARGS)

clean:
	rm -rf .venv build dist samples/out *.egg-info
	find cli formats miners -name '*.so' -delete
