# pdfmill on its built-in engine, with Redis and workers. It stands alone: see docs/workers.md.
#
#   echo "REDIS_PASSWORD=$(openssl rand -hex 24)" >>.env
#   docker compose -f docker-compose.workers.yml up -d
#
# On each further machine, with the same REDIS_PASSWORD and this one's address as REDIS_HOST:
#
#   docker compose -f docker-compose.workers.yml up -d worker
x-pdfmill: &pdfmill
  build:
    context: .
    args: { EXTRAS: workers }
  image: pdfmill-workers
  pull_policy: build # An image of this name in a registry is not ours.
  cap_drop: [ALL]
  restart: unless-stopped
  logging: &rotated
    driver: local

x-address: &address
  PDFMILL_WORKERS: redis://:${REDIS_PASSWORD:?Put REDIS_PASSWORD in .env}@${REDIS_HOST:-redis}:6379

services:
  pdfmill:
    <<: *pdfmill
    environment: # Any setting can be added, as PDFMILL_NAME.
      <<: *address
      PDFMILL_FAILED: failed
    volumes:
      - ./input:/data/input
      - ./outputs:/data/outputs
      - ./completed:/data/completed
      - ./failed:/data/failed
      - ./logs:/data/logs
      - state:/data/.pdfmill
    # Root only until docker-entrypoint.sh has become the owner of ./input.
    user: root
    cap_add: [CHOWN, SETGID, SETUID]

  worker: # One uses all of a machine's cores.
    <<: *pdfmill
    command: [worker]
    environment: *address
    read_only: true
    healthcheck: { disable: true } # The image's asks a daemon.

  redis:
    image: redis:7.2-alpine
    # Nothing is kept on disk: pdfmill sends again whatever a restart loses. The password goes in
    # on standard input, since any user of the host can read a command line.
    command:
      - sh
      - -c
      - printenv REDIS_PASSWORD | sed 's/^/requirepass /' | redis-server --save '' --appendonly no -
    environment:
      REDIS_PASSWORD: ${REDIS_PASSWORD:?Put REDIS_PASSWORD in .env}
    user: redis
    cap_drop: [ALL]
    init: true
    ports: # For other machines, set REDIS_HOST to this one's address on a private network.
      - ${REDIS_HOST:-127.0.0.1}:6379:6379
    restart: unless-stopped
    logging: *rotated

volumes:
  state:
