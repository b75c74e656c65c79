# Lets pdfmill watch the server's memory and restarts, and slow down before it is killed:
#
#   docker compose -f docker-compose.yml -f docker-compose.watch.yml up -d
#
# pdfmill only reads from Docker's socket, and its parsers cannot open it. But ACCESS TO IT AMOUNTS
# TO ROOT ON THE HOST, so docker-compose.yml alone does without.
services:
  pdfmill:
    environment:
      PDFMILL_CONTAINER: docling_ocr_worker_cpu
    volumes:
      - /var/run/docker.sock:/var/run/docker.sock
