# Heldout as an ordinary user, with its data in /data. See docs/deploying.md.
FROM python:3.15-slim AS build
WORKDIR /source
COPY pyproject.toml constraints.txt README.md ./
COPY grader grader
COPY courseware courseware
COPY heldout heldout
RUN python -m venv /opt/heldout \
    && /opt/heldout/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.15-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libseccomp2 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /data --shell /usr/sbin/nologin heldout \
    && install --directory --owner heldout --group heldout --mode 700 /data /backups
COPY --from=build /opt/heldout /opt/heldout
ENV PATH=/opt/heldout/bin:$PATH HELDOUT_DATA=/data PYTHONUNBUFFERED=1
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=2m \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://localhost:8000/healthz')"]
ENTRYPOINT ["heldout"]
CMD ["up", "--host", "0.0.0.0"]
