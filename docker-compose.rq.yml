# One API, and any number of workers behind it:
#
#   docker compose -f docker-compose.yml -f docker-compose.rq.yml up -d --scale worker=4
#
# Then give pdfmill --max-inflight 4, and a --container for each worker. See docs/docling.md.
x-queue: &queue
  DOCLING_SERVE_ENG_KIND: rq
  DOCLING_SERVE_ENG_RQ_REDIS_URL: redis://redis:6379/

services:
  docling:
    environment: *queue
    mem_limit: 3g # It converts nothing now.
    memswap_limit: 3g
    depends_on:
      redis: { condition: service_healthy }

  worker:
    image: quay.io/docling-project/docling-serve-cpu:v1.38.2
    command: [docling-serve, rq-worker]
    environment:
      <<: *queue
      ORT_DISABLE_TELEMETRY: 1
      HF_HUB_DISABLE_TELEMETRY: 1
    scale: 2
    mem_limit: 5g
    memswap_limit: 5g
    restart: unless-stopped
    logging: &rotated
      driver: local
    depends_on:
      redis: { condition: service_healthy }

  redis:
    image: redis:7.2-alpine
    # Nothing is kept on disk: pdfmill submits again whatever a restart loses.
    command: [redis-server, --save, "", --appendonly, "no"]
    restart: unless-stopped
    logging: *rotated
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
