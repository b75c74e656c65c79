# docling-serve on an NVIDIA GPU. NOT RUN: the tests only resolve this file, on a machine with no GPU.
#
#   docker compose -f docker-compose.yml -f docker-compose.gpu.yml up -d
#
# The host needs the NVIDIA Container Toolkit, and a driver for CUDA 12.8.
services:
  docling:
    image: quay.io/docling-project/docling-serve-cu128:v1.38.2
    deploy:
      resources:
        reservations:
          devices:
            - { driver: nvidia, count: 1, capabilities: [gpu] }
