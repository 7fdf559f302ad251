BIN := .venv/bin

# mypy names a package after its folder, so it reads the source through a link called whybot.
types:
	@mkdir -p .venv/mypy && ln -sfn "$(CURDIR)" .venv/mypy/whybot
	cd .venv/mypy && ../bin/mypy --config-file ../../pyproject.toml -p whybot
