# Everything is installed into .venv, here. Name an interpreter with `make PYTHON=python3.12 ...`,
# and pass flags to JupyterLab or pytest with `make play ARGS=--no-browser`.

PYTHON ?= python3
OLDEST_PYTHON ?= python3.11
COLAB_PYTHON ?= python3.13
NEWEST_PYTHON ?= python3.15
ARGS ?=

VENV := .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --disable-pip-version-check --quiet --no-compile
LIST_DEPENDENCIES := import tomllib; \
  print(*tomllib.load(open("pyproject.toml", "rb"))["project"]["dependencies"], sep="\n")
# Python compiles only the modules that it uses, which is quicker if it may keep them.
unexport PYTHONDONTWRITEBYTECODE
PYTEST := $(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist worksteal
JS := .ci/js
NOTEBOOKS := fivetowers-notebooks
CYTHON := $(shell find search -name '*.pyx' -o -name '*.pxd')
HEADERS := $(shell find search -name '*.h')
STUBBED := $(subst /,.,$(patsubst search/%.pyi,%,$(shell find search -name '[a-z]*.pyi')))
# In a container the only user is often root, for whom JupyterLab will not start unasked.
AS_ROOT := $(if $(filter 0,$(shell id -u)),--allow-root)

RELEASE_CHECKS := lint lint-js test check-wheel check-binaries check-installs check-colab
RELEASE_CHECKS += check-arm check-windows check-long check-sanitizers

.PHONY: help play site lessons wheel check-native check-site check-tools check-release $(RELEASE_CHECKS)
.NOTPARALLEL:

help:
	@echo "make play           build, and open the game in JupyterLab"
	@echo "make site           write the game as a web page, in site/"
	@echo "make test           build, and run the tests"
	@echo "make lint           check style, imports and types"
	@echo "make lint-js        check the scripts, with ESLint and tsc; this needs Node"
	@echo "make lessons        run the lessons, and store them with fresh pictures"
	@echo "make wheel          build a binary wheel for Linux in dist/"
	@echo "make check-release  every check; docs/checks.md says how to run each by itself"

play: $(VENV)/.built
	@mkdir -p $(NOTEBOOKS) && echo '*' > $(NOTEBOOKS)/.gitignore
	$(BIN)/python -m fivetowers play --dir $(NOTEBOOKS) $(AS_ROOT) $(ARGS)

site: $(VENV)/.built
	PYTHONPATH=web $(BIN)/python -m builder

test: $(VENV)/.built $(VENV)/.group-test
	$(PYTEST) $(ARGS)

lint: $(VENV)/.built $(VENV)/.group-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@# cython-lint looks for pycodestyle on PATH.
	PATH="$(BIN):$$PATH" cython-lint $(CYTHON) examples/*.pyx tests/safety/soak.pyx
	$(BIN)/python .ci/lint_imports.py
	$(BIN)/mypy
	$(BIN)/stubtest --mypy-config-file pyproject.toml --allowlist .ci/stubtest-allowlist $(STUBBED)

lint-js: $(JS)/node_modules/.package-lock.json web/node_modules/.package-lock.json
	$(JS)/node_modules/.bin/eslint --config $(JS)/eslint.config.js --max-warnings 0 search web/page
	$(JS)/node_modules/.bin/tsc --build --force $(JS) $(JS)/service-worker.json

lessons: $(VENV)/.built $(VENV)/.group-test
	$(BIN)/python tests/course/lessons.py $(ARGS)

wheel: $(VENV)/.group-wheel
	rm -rf build/wheel dist/*.whl
	$(BIN)/python -m build --outdir build/wheel
	PATH="$(abspath $(BIN)):$$PATH" auditwheel repair --strip --wheel-dir dist build/wheel/*.whl

check-binaries: wheel
	@.ci/need actionlint
	bash .ci/check-binary-wheel $(PYTHON) dist/*.whl
	$(BIN)/cibuildwheel --print-build-identifiers --platform windows >/dev/null
	actionlint .github/workflows/*.yml

check-wheel:
	bash .ci/check-install $(PYTHON) wheel newest tests/widgets -k newcomer_plays

check-installs:
	@.ci/need clang $(OLDEST_PYTHON) $(NEWEST_PYTHON)
	CC=clang bash .ci/check-install $(OLDEST_PYTHON) sdist lowest tests
	bash .ci/check-install $(NEWEST_PYTHON) git newest tests

check-colab:
	@.ci/need chromium $(COLAB_PYTHON)
	bash .ci/check-install $(COLAB_PYTHON) wheel colab -m '' \
	  'tests/widgets/test_in_other_notebooks.py::test_a_game_is_played_to_the_end[Notebook]' \
	  tests/widgets/test_shell.py tests/project/test_manual.py tests/course/test_slider.py

check-arm: $(VENV)/.built $(VENV)/.group-wheel
	bash .ci/check-platform $(BIN)/python arm --timeout=1800 tests/rules tests/engine

check-windows: $(VENV)/.built $(VENV)/.group-wheel
	bash .ci/check-platform $(BIN)/python windows --timeout=600

check-long: $(VENV)/.built $(VENV)/.group-dev $(VENV)/.group-front-ends $(VENV)/.group-learning lint-js site
	@.ci/need chromium firefox geckodriver aarch64-linux-gnu-gcc qemu-aarch64
	$(PYTEST) -m release
	$(BIN)/python benchmarks/depth_study.py --quick --out "$$(mktemp -d)"
	$(BIN)/python benchmarks/game_study.py --quick --out "$$(mktemp -d)"

check-site: site $(VENV)/.group-test
	$(BIN)/python -m pytest -m 'site and not release' tests/site

check-native: $(VENV)/.built $(VENV)/.group-test
	bash .ci/sanitize $(BIN)/python address tests/safety

check-sanitizers: $(VENV)/.built $(VENV)/.group-test
	bash .ci/sanitize $(BIN)/python address -m 'not browser' --ignore tests/course
	bash .ci/sanitize $(BIN)/python thread tests/engine -k 'thread or ctrl_c or faulty'

# All at once, so that nobody learns of a missing one after an hour.
check-tools:
	@.ci/need gcc clang npm chromium firefox geckodriver actionlint micromamba wine qemu-aarch64 \
	  aarch64-linux-gnu-gcc x86_64-w64-mingw32-gcc $(OLDEST_PYTHON) $(COLAB_PYTHON) $(NEWEST_PYTHON)

check-release: check-tools $(RELEASE_CHECKS)

%/node_modules/.package-lock.json: %/package.json %/package-lock.json
	@.ci/need npm
	npm ci --prefix $* --ignore-scripts --no-audit --no-fund

$(VENV)/.created:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
	  echo "fivetowers needs Python 3.11 or newer, and $(PYTHON) is" \
	    "$$(command -v $(PYTHON) >/dev/null && $(PYTHON) -V 2>&1 || echo missing)." >&2; \
	  echo "Install one, and name it: make PYTHON=python3.12 $(MAKECMDGOALS)" >&2; exit 1; }
	@$(PYTHON) -m venv $(VENV) || { \
	  echo "Could not make $(VENV). On Debian or Ubuntu: sudo apt install python3-venv" >&2; exit 1; }
	@$(INSTALL) 'pip>=25.1'
	@touch $@

# The dependencies are fetched while the core compiles.
$(VENV)/.built: $(VENV)/.created pyproject.toml setup.py $(CYTHON) $(HEADERS)
	@echo "Installing and compiling; this takes a minute or two."
	@$(BIN)/python -c '$(LIST_DEPENDENCIES)' >$(VENV)/dependencies.txt
	@$(INSTALL) --requirement $(VENV)/dependencies.txt & \
	  $(INSTALL) --no-deps --editable .; built=$$?; wait $$! && [ $$built = 0 ] || { \
	  echo "The build failed. It needs PyPI, a C compiler and Python's headers." >&2; \
	  echo "On Debian or Ubuntu: sudo apt install build-essential python3-dev" >&2; \
	  echo "On macOS: xcode-select --install" >&2; exit 1; }
	@touch $@

$(VENV)/.group-%: $(VENV)/.created pyproject.toml
	$(INSTALL) --group $*
	@# Or a test would time a first import. Some packages hold files that are not valid Python.
	@$(BIN)/python -m compileall -qq -j0 $(VENV)/lib >/dev/null 2>&1 || true
	@touch $@
