#!/bin/sh
# numba reads a cache only from a folder that it can also write to.
set -e
mkdir -p "$NUMBA_CACHE_DIR"
cp -R /opt/kernels/. "$NUMBA_CACHE_DIR"
exec nextmove "$@"
