# Each target installs what it needs, into .tools/ and node_modules/.

SHELL := bash
export PATH := $(CURDIR)/.tools/bin:$(PATH)

WASM := wasm32-unknown-unknown
TRUNK_VERSION := 0.21.14
BINDGEN_VERSION := 0.2.132
# Tools run for seconds, so building them without optimisation saves minutes.
INSTALL := CARGO_PROFILE_DEV_DEBUG=false cargo install --locked --debug --root .tools

# Trunk downloads wasm-opt where there is none, and must not ask the network otherwise.
TRUNK = trunk --skip-version-check $$(command -v wasm-opt >/dev/null && echo --offline=true)
PLAYWRIGHT := npx playwright test --config e2e

.PHONY: serve dist cli test test-rust test-page bench differential lint rust-wasm wasm-tools browser

serve: wasm-tools node_modules
	$(TRUNK) serve --open

# The starter gives a visitor the first result sooner. Making it takes binaryen's wasm-split.
dist: wasm-tools node_modules
	if command -v wasm-split >/dev/null; then \
		cargo build --locked --profile web --target $(WASM) -p wavelens-worker --bin starter || exit; \
		export STARTER=$${CARGO_TARGET_DIR:-target}/$(WASM)/web/starter.wasm; \
	fi; $(TRUNK) build

cli:
	tools/build-cli

test: test-rust test-page

test-rust: rust-wasm
	cargo test --locked

test-page: dist browser
	$(PLAYWRIGHT) --project tests

# Needs Debian's llvm-22, hyperfine and time. CORPUS names folders of IR to use in place of the examples.
bench: dist cli browser
	$(PLAYWRIGHT) --project bench

lint: rust-wasm node_modules
	cargo fmt --all --check
	cargo clippy --locked --all-targets -- -D warnings
	cargo clippy --locked -p wavelens-web -p wavelens-worker --target $(WASM) -- -D warnings
	npm run --silent lint

browser: node_modules
	@command -v chromium >/dev/null || npx playwright install chromium

rust-wasm:
	@if [ -d "$$(rustc --print target-libdir --target $(WASM) 2>/dev/null)" ]; then :; \
	elif command -v micromamba >/dev/null; then \
		micromamba create -q -y -p "$(CURDIR)/.tools" -c conda-forge \
			rust=1.96.0 rust-std-$(WASM)=1.96.0 trunk=$(TRUNK_VERSION) binaryen=121; \
	else rustup target add $(WASM); fi

wasm-tools: rust-wasm
	@command -v trunk >/dev/null || $(INSTALL) trunk --version $(TRUNK_VERSION)
	@[ "$$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $(BINDGEN_VERSION)" ] || \
		$(INSTALL) wasm-bindgen-cli --version $(BINDGEN_VERSION) --no-default-features --bin wasm-bindgen
	@cargo fetch --locked

node_modules: package-lock.json
	npm ci --no-audit --no-fund
	@touch $@

# Needs Debian's llvm-22. Failing programs are reduced and saved in target/differential.
differential: rust-wasm
	mkdir -p target/differential
	cargo run --locked --release -p wavelens-differential -- --count 5000 --save target/differential
