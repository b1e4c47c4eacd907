# Each target installs what it needs, into .tools/ and node_modules/.

SHELL := bash
export PATH := $(CURDIR)/.tools/bin:$(PATH)

WASM := wasm32-unknown-unknown
TRUNK_VERSION := 0.21.14
BINDGEN_VERSION := 0.2.132
# Tools run for seconds, so building them without optimisation saves minutes.
INSTALL := CARGO_PROFILE_DEV_DEBUG=false cargo install --locked --debug --root .tools

.PHONY: cli test test-rust lint rust-wasm wasm-tools

cli:
	cargo build --release --locked -p wavelens

test: test-rust

test-rust: rust-wasm
	cargo test --locked --workspace

lint: rust-wasm
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- -D warnings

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
