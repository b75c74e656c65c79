.PHONY: install-service uninstall-service

# Needs root. DOCLING_URL=http://localhost:5001 converts through docling-serve.
install-service:
	@systemd/install

uninstall-service:
	@systemd/uninstall
