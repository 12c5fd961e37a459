# docker build --tag nextmove .                  for CPUs
# docker build --tag nextmove:gpu --target gpu . with the CUDA libraries; run it with --gpus 1
FROM python:3.14-slim-trixie AS base
ENV PATH=/opt/venv/bin:$PATH

FROM base AS build
WORKDIR /src
COPY pyproject.toml constraints.txt README.md ./
COPY service service
COPY training training
COPY artifacts artifacts
RUN python -m venv /opt/venv \
    && pip install --no-cache-dir --constraint constraints.txt .
# Compile the numba kernels now, so that a container on this kind of CPU starts in seconds.
RUN NUMBA_CACHE_DIR=/opt/kernels python -c "from nextmove import Predictor; \
from nextmove.api.workers.responder import Responder; Responder(Predictor(device='cpu')).warm_up()" \
    && chmod -R a+rX /opt/kernels

FROM build AS build-gpu
RUN pip install --no-cache-dir --constraint constraints.txt ".[gpu]"

FROM base AS runtime
# Only /tmp is written to, so the root file system can be read-only.
ENV HOME=/tmp NUMBA_CACHE_DIR=/tmp/kernels
COPY --from=build /opt/kernels /opt/kernels
COPY deploy/entrypoint.sh /opt/entrypoint.sh
USER 65532:65532
EXPOSE 3000
HEALTHCHECK --interval=10s --timeout=3s --start-period=180s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 3000); c.request('GET', '/readyz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["sh", "/opt/entrypoint.sh"]
CMD ["serve", "--host", "0.0.0.0"]

FROM runtime AS gpu
ENV NEXTMOVE_DEVICE=cuda NVIDIA_DRIVER_CAPABILITIES=compute,utility
COPY --from=build-gpu /opt/venv /opt/venv

FROM runtime AS cpu
COPY --from=build /opt/venv /opt/venv
