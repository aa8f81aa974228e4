RELEASE = keep-1.0.0
FILES = LICENSE Makefile README.md keep.sh
PREFIX = /usr/local

.PHONY: install uninstall dist

install:
	mkdir -p "$(PREFIX)/bin"
	install -m 755 keep.sh "$(PREFIX)/bin/keep"

uninstall:
	rm "$(PREFIX)/bin/keep"

dist:
	rm -rf dist
	mkdir -p dist/$(RELEASE)
	cp $(FILES) dist/$(RELEASE)
	tar -C dist -czf dist/$(RELEASE).tar.gz $(RELEASE)
