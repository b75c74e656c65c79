# Any Debian image with Python 3.11 or later and its venv module.
ARG BASE=python:3.11-slim-bookworm

FROM ${BASE} AS build
# Such as s3, or s3,parquet.
ARG EXTRAS=
WORKDIR /source
COPY . .
RUN python3 -m venv /opt/pdfmill \
 && /opt/pdfmill/bin/pip install --quiet --disable-pip-version-check --no-cache-dir \
        --constraint requirements-dev.txt ".${EXTRAS:+[$EXTRAS]}" \
 && install -m 755 docker-entrypoint.sh /usr/local/bin/pdfmill

FROM ${BASE}
# Tesseract's names of the languages to read in other scripts, such as "rus ell ara".
ARG LANGUAGES=
RUN if [ -n "$LANGUAGES" ]; then \
        apt-get update -qq \
     && apt-get install -qq --no-install-recommends tesseract-ocr $(printf 'tesseract-ocr-%s ' $LANGUAGES) \
     && rm -r /var/lib/apt/lists/*; \
    fi
COPY --from=build /opt/pdfmill /opt/pdfmill
COPY --from=build /usr/local/bin/pdfmill /usr/local/bin/
RUN useradd --uid 1000 --home-dir /tmp --shell /usr/sbin/nologin pdfmill \
 && install -d -o pdfmill -g pdfmill /data /data/input /data/outputs /data/completed /data/failed /data/logs \
 && install -d -o pdfmill -g pdfmill -m 700 /data/.pdfmill
ENV HOME=/tmp
USER 1000:1000
WORKDIR /data

# Healthy while no loop is stuck. An engine's outage is not ill health.
HEALTHCHECK --interval=60s --timeout=30s --start-period=2m \
    CMD pdfmill status --json | grep -q '"state": "running"'
ENTRYPOINT ["pdfmill"]
CMD ["run"]
