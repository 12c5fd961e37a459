# docker build --tag nextmove .                  for CPUs
# docker build --tag nextmove:gpu --target gpu . with the CUDA libraries; run it with --gpus 1
FROM python:3.14-slim-trixie AS base
# Kernels for no CPU in particular, so that those compiled here run wherever the image does.
ENV PATH=/opt/venv/bin:$PATH NUMBA_CPU_NAME=generic

FROM base AS build
ENV PIP_PYTHON=/opt/venv/bin/python PIP_NO_CACHE_DIR=1
WORKDIR /src
# hadolint ignore=DL3008
RUN apt-get update && apt-get install --yes --no-install-recommends binutils \
    && rm -r /var/lib/apt/lists/*
COPY deploy/requirements.txt ./
# Serving needs neither the libraries' tests and symbols, nor ONNX Runtime's C library and tools.
# hadolint ignore=DL3042
RUN python -m venv --without-pip /opt/venv \
    && pip install --no-compile --no-deps --requirement requirements.txt \
    && find /opt/venv -type d -name tests -prune -exec rm -r {} + \
    && rm -r /opt/venv/lib/*/site-packages/onnxruntime/capi/libonnxruntime.so.* \
        /opt/venv/lib/*/site-packages/onnxruntime/transformers \
    && find /opt/venv -name '*.so' -not -path '*/numpy*' -exec strip --strip-unneeded {} +
COPY pyproject.toml constraints.txt README.md ./
COPY service service
COPY training training
COPY artifacts artifacts
# hadolint ignore=DL3042
RUN pip install --no-compile --no-deps . && python -m compileall -q -j 0 /opt/venv/lib \
    && nextmove compile

FROM build AS build-gpu
# hadolint ignore=DL3013,DL3042
RUN pip uninstall --yes onnxruntime \
    && pip install --constraint constraints.txt "onnxruntime-gpu[cuda,cudnn]"

FROM base AS runtime
# Only /tmp is written to, so the root file system can be read-only.
ENV HOME=/tmp
USER 65532:65532
EXPOSE 3000
HEALTHCHECK --interval=10s --timeout=3s --start-period=60s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 3000); c.request('GET', '/readyz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["nextmove"]
CMD ["serve", "--host", "0.0.0.0"]

FROM runtime AS gpu
# GKE mounts the driver in /usr/local/nvidia, and leaves it to the image to look there.
ENV NEXTMOVE_DEVICE=cuda NVIDIA_DRIVER_CAPABILITIES=compute,utility \
    LD_LIBRARY_PATH=/usr/local/nvidia/lib64 PATH=$PATH:/usr/local/nvidia/bin
COPY --from=build-gpu /opt/venv /opt/venv

FROM runtime AS cpu
COPY --from=build /opt/venv /opt/venv
