# `make install` and `make uninstall`, with PREFIX and DESTDIR. `make dist` and `make deb` write under build/.
PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
DOCDIR ?= $(DATADIR)/doc/oclctl
BASHDIR ?= $(DATADIR)/bash-completion/completions
ZSHDIR ?= $(DATADIR)/zsh/site-functions
FISHDIR ?= $(DATADIR)/fish/vendor_completions.d
UNITDIR ?= $(PREFIX)/lib/systemd/system
ANSIBLEDIR ?= $(DATADIR)/oclctl/ansible
INSTALL ?= install

PAGES := $(wildcard README.md CHANGELOG.md docs/*.md)
# The READMEs that stay beside their subject, as FOLDER:INSTALLED_NAME.
FOLDER_PAGES := profiles:data.md tests:tests.md tests/bench:speed.md
INSTALLED_PAGES := $(notdir $(PAGES) $(subst :,/,$(FOLDER_PAGES)))
PLAYBOOK := $(patsubst packaging/ansible/%,%,$(wildcard packaging/ansible/*.yml packaging/ansible/roles/*/*/*.yml))
# Installed, the pages are in one folder, and each package format has its own place for the licence.
FLATTEN_LINKS := -e 's|](\(\.\./\)*\(docs/\)\?|](|g' -e 's|](profiles/README.md|](data.md|g' \
	-e 's|](tests/README.md|](tests.md|g' -e 's|](\(tests/\)\?bench/README.md|](speed.md|g' \
	-e 's|\[\([^]]*\)](LICENSE)|\1|'
DISTRIBUTED := $(wildcard Makefile LICENSE README.md CHANGELOG.md docs packaging profiles src tests ui)
TARBALL := $(BUILD)/oclctl-$(VERSION).tar.gz

.PHONY: install uninstall dist deb

install: $(BUILD)/oclctl $(BUILD)/oclctl.1
	$(INSTALL) -D -m 755 $< "$(DESTDIR)$(BINDIR)/oclctl"
	$(INSTALL) -D -m 644 $(BUILD)/oclctl.1 "$(DESTDIR)$(MANDIR)/man1/oclctl.1"
	$(INSTALL) -D -m 644 packaging/completion/oclctl.bash "$(DESTDIR)$(BASHDIR)/oclctl"
	$(INSTALL) -D -m 644 packaging/completion/_oclctl "$(DESTDIR)$(ZSHDIR)/_oclctl"
	$(INSTALL) -D -m 644 packaging/completion/oclctl.fish "$(DESTDIR)$(FISHDIR)/oclctl.fish"
	$(INSTALL) -D -m 644 -t "$(DESTDIR)$(DOCDIR)" $(PAGES)
	for page in $(FOLDER_PAGES); do \
		$(INSTALL) -m 644 $${page%:*}/README.md "$(DESTDIR)$(DOCDIR)/$${page#*:}" || exit; done
	cd "$(DESTDIR)$(DOCDIR)" && sed -i $(FLATTEN_LINKS) $(INSTALLED_PAGES)
	for file in $(PLAYBOOK); do \
		$(INSTALL) -D -m 644 packaging/ansible/$$file "$(DESTDIR)$(ANSIBLEDIR)/$$file" || exit; done
	sed 's|@BINDIR@|$(BINDIR)|' packaging/systemd/oclctl-test.service.in | \
		$(INSTALL) -D -m 644 /dev/stdin "$(DESTDIR)$(UNITDIR)/oclctl-test.service"
	$(INSTALL) -m 644 packaging/systemd/oclctl-test.timer "$(DESTDIR)$(UNITDIR)"

# The journal and /etc/oclctl stay: they are the machine's, not the program's.
uninstall:
	rm -f "$(DESTDIR)$(BINDIR)/oclctl" "$(DESTDIR)$(MANDIR)/man1/oclctl.1" "$(DESTDIR)$(BASHDIR)/oclctl" \
		"$(DESTDIR)$(ZSHDIR)/_oclctl" "$(DESTDIR)$(FISHDIR)/oclctl.fish"
	rm -f "$(DESTDIR)$(UNITDIR)/oclctl-test.service" "$(DESTDIR)$(UNITDIR)/oclctl-test.timer"
	rm -f $(foreach page,$(INSTALLED_PAGES),"$(DESTDIR)$(DOCDIR)/$(page)")
	rm -f $(foreach file,$(PLAYBOOK),"$(DESTDIR)$(ANSIBLEDIR)/$(file)")
	test ! -d "$(DESTDIR)$(ANSIBLEDIR)" || find "$(DESTDIR)$(ANSIBLEDIR)" -type d -empty -delete
	test ! -d "$(DESTDIR)$(DATADIR)/oclctl" || rmdir --ignore-fail-on-non-empty "$(DESTDIR)$(DATADIR)/oclctl"
	test ! -d "$(DESTDIR)$(DOCDIR)" || rmdir --ignore-fail-on-non-empty "$(DESTDIR)$(DOCDIR)"

dist:
	@mkdir -p $(BUILD)
	tar -czf $(TARBALL) --sort=name --owner=0 --group=0 --mode=go=rX --transform='s|^|oclctl-$(VERSION)/|S' \
		$(DISTRIBUTED)

# In a copy, since dpkg-buildpackage writes into the source and beside it. Our variables must not reach its make.
deb: dist
	@packaging/install-deps build deb
	rm -rf $(BUILD)/deb $(BUILD)/oclctl_*.deb
	mkdir $(BUILD)/deb
	tar -xzf $(TARBALL) -C $(BUILD)/deb
	cd $(BUILD)/deb/oclctl-$(VERSION) && cp -R packaging/debian . && \
		env -u MAKEFLAGS -u BUILD dpkg-buildpackage --build=binary --no-sign --jobs=auto
	mv $(BUILD)/deb/oclctl_*.deb $(BUILD)/
