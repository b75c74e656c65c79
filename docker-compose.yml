# docker compose up -d        See docs/docling.md for sizing, and docker-compose.rq.yml to scale out.
services:
  docling:
    # Pinned: speed and output change between releases.
    image: quay.io/docling-project/docling-serve-cpu:v1.38.2
    container_name: docling_ocr_worker_cpu # The name that pdfmill watches by default.
    # The server crashes on an empty key, and Compose 1 has no way to leave a variable out.
    command:
      - sh
      - -c
      - printenv DOCLING_SERVE_API_KEY | grep -q . || unset DOCLING_SERVE_API_KEY; exec docling-serve run
    ports:
      - 127.0.0.1:5001:5001
    environment:
      DOCLING_SERVE_ENG_LOC_NUM_WORKERS: 3 # Keep --max-inflight the same.
      UVICORN_WORKERS: 1 # A task is known only to the process that took it.
      DOCLING_SERVE_API_KEY: ${PDFMILL_API_KEY:-}
      ORT_DISABLE_TELEMETRY: 1
      HF_HUB_DISABLE_TELEMETRY: 1
    # The server leaks. At the limit it is killed and restarted, and pdfmill carries on.
    mem_limit: 13g
    memswap_limit: 13g # No swap, in which it would crawl instead.
    restart: unless-stopped
    logging: &rotated
      driver: local # Docker's default driver keeps every line, and the server logs each poll.
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - | # Not urllib, which would go through any proxy that Docker passes in.
          import http.client
          server = http.client.HTTPConnection("127.0.0.1", 5001, timeout=20)
          server.request("GET", "/ready")
          assert server.getresponse().status == 200
      interval: 30s
      timeout: 25s
      start_period: 5m

  pdfmill:
    build: .
    image: pdfmill
    pull_policy: build # An image of this name in a registry is not ours.
    depends_on: [docling] # Not on its health: pdfmill waits for the server, and says so.
    environment: # Any setting can be added, as PDFMILL_NAME.
      PDFMILL_URL: http://docling:5001
      PDFMILL_API_KEY: ${PDFMILL_API_KEY:-}
      PDFMILL_FAILED: failed
      PDFMILL_CONTAINER: "[]" # docker-compose.watch.yml has the server's memory watched.
    volumes:
      - ./input:/data/input
      - ./outputs:/data/outputs
      - ./completed:/data/completed
      - ./failed:/data/failed
      - ./logs:/data/logs
      - state:/data/.pdfmill
    # Root only until docker-entrypoint.sh has become the owner of ./input.
    user: root
    cap_drop: [ALL]
    cap_add: [CHOWN, SETGID, SETUID]
    restart: unless-stopped
    logging: *rotated

volumes:
  state:
