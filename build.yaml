# Older Supervisors take the base image from here, newer ones from the Dockerfile. Keep the two the same.
build_from:
  aarch64: ghcr.io/home-assistant/base-debian:trixie
  amd64: ghcr.io/home-assistant/base-debian:trixie
