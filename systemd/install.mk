.PHONY: install-service install-worker uninstall-service

# Needs root. DOCLING_URL=http://localhost:5001 converts through docling-serve.
install-service:
	@systemd/install

# Needs root, and the address of Redis in /etc/pdfmill/credentials/workers.
install-worker:
	@systemd/install worker

uninstall-service:
	@systemd/uninstall
