PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
LOWEST := $(CURDIR)/build/lowest
export PATH := $(BIN):$(PATH)

.PHONY: install demo test test-lowest test-install lint bench clean

# Every target goes through here, so that none runs a stale kernel.
install: .venv/installed
	@"$(BIN)/python" setup.py --quiet build_ext --inplace
	@"$(BIN)/python" -m compileall -q cli formats miners

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	"$(BIN)/pip" install --quiet --upgrade pip "setuptools>=77" "Cython>=3.1"
	"$(BIN)/python" setup.py --quiet build_ext --inplace
	OREPIPE_KERNELS=built PYTHONWARNINGS=ignore \
		"$(BIN)/pip" install --quiet --no-build-isolation --editable ".[dev]"
	touch $@

demo: install
	@$(MAKE) --no-print-directory -C samples show

test: install
	"$(BIN)/pytest" --numprocesses auto --dist loadgroup $(ARGS)

test-lowest: install build/lowest/installed
	"$(LOWEST)/bin/pytest" --numprocesses auto --dist loadgroup $(ARGS)

# The lowest versions that pyproject.toml allows, around the kernels that are built in place.
# The test tools have no lower bounds, so they come in a second step.
build/lowest/installed: pyproject.toml | .venv/installed
	uv venv --quiet --clear --python "$(BIN)/python" "$(LOWEST)"
	OREPIPE_KERNELS=built uv pip install --quiet --python "$(LOWEST)" \
		--resolution lowest-direct --editable ".[cluster,ja,spacy]"
	uv pip install --quiet --python "$(LOWEST)" pytest pytest-xdist selenium
	touch $@

test-install: install
	tests/install.sh wheel sdist git

# mypy needs the folders under their installed names.
lint: .venv/installed
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	@mkdir -p build/typing/orepipe
	@ln -sf ../../../cli ../../../formats ../../../miners build/typing/orepipe/
	"$(BIN)/mypy" -p orepipe.cli -p orepipe.formats -p orepipe.miners

bench: install
	"$(BIN)/python" -m benchmarks $(if $(DATA),--data "$(DATA)") $(if $(PEERS),--peers "$(PEERS)") $(ARGS)

clean:
	rm -rf .venv build dist samples/out *.egg-info
	find cli formats miners -name '*.so' -delete
