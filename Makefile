# `make run` and `make test` each set up all that they need, in .venv.

# PyBullet has wheels up to Python 3.11; on later ones pip compiles it.
PYTHON ?= $(shell for p in python3.11 python3; do $$p -c '' 2>/dev/null && echo $$p && break; done)
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet
TORCH := torch==2.13.0

RUN_PACKAGES := libportaudio2 espeak-ng
BUILD_PACKAGES := python3 python3-venv python3-dev g++
TEST_PACKAGES := git pulseaudio pulseaudio-utils libasound2-plugins \
	libegl1 libgl1 libx11-6 libudev1 libusb-1.0-0 libidn2-0 libgomp1

# Installs whichever of the named Debian packages are missing; elsewhere it names them.
define system_packages
	@if command -v apt-get >/dev/null; then \
	  missing=$$(for p in $(1); do \
	    dpkg-query -W -f='$${Status}' $$p 2>/dev/null | grep -q 'ok installed' || echo $$p; done); \
	  if [ -n "$$missing" ]; then \
	    echo "Installing system packages:" $$missing; \
	    sudo=$$([ "$$(id -u)" = 0 ] || echo sudo); \
	    $$sudo apt-get update -qq; \
	    $$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $$missing >/dev/null \
	      || echo "Could not install them. Going on; ask an administrator for:" $$missing; \
	  fi; \
	else echo "Please install your system's equivalents of these Debian packages: $(1)"; fi
endef

.PHONY: run test franka-sim lint types install install-test system

run: install
	@$(BIN)/whybot $(ARGS)

test: install-test lint types
	$(BIN)/pytest -n 2 --dist worksteal $(ARGS)

# The Franka driver against franky-sim, a server for libfranka's protocol. Linux only.
franka-sim: install-test
	$(call system_packages,iproute2 util-linux)
	sh benchmarks/arm/franky_sim/run.sh $(ARGS)

lint:
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@$(link_package)
	cd .venv/source && ../bin/lint-imports --config ../../pyproject.toml --no-cache

types:
	@$(link_package)
	cd .venv/source && ../bin/mypy --config-file ../../pyproject.toml -p whybot

# mypy and import-linter name a package after its folder, so they read it through a link.
link_package = mkdir -p .venv/source && ln -sfn "$(CURDIR)" .venv/source/whybot

install: .venv/installed
	$(call system_packages,$(RUN_PACKAGES))

install-test: install .venv/installed-for-tests
	$(call system_packages,$(TEST_PACKAGES))

$(BIN)/python:
	$(if $(shell $(or $(PYTHON),false) -c 'import ensurepip' 2>/dev/null && command -v g++),,\
	  $(call system_packages,$(BUILD_PACKAGES)))
	$(or $(PYTHON),python3) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	@echo "Installing whybot and its libraries into .venv"
	@$(PIP) --editable .
	@touch $@

# On Linux, PyPI's torch is a CUDA build of several gigabytes, so look for the CPU build first.
.venv/installed-for-tests: .venv/installed
	@echo "Installing the extras and the test tools into .venv"
	@[ "$$(uname)" != Linux ] || $(PIP) '$(TORCH)+cpu' 2>/dev/null \
	  || $(PIP) '$(TORCH)' --index-url https://download.pytorch.org/whl/cpu \
	  || echo "No CPU build of torch was found; taking the usual one"
	@$(PIP) --editable '.[test]'
	@touch $@
