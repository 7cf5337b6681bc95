ARG BUILD_FROM=ghcr.io/home-assistant/base-debian:trixie
FROM ${BUILD_FROM}

COPY install /opt/everkeep/
COPY blueprints /opt/everkeep/blueprints
COPY custom_components /opt/everkeep/custom_components

ENTRYPOINT ["/opt/everkeep/install"]
CMD ["/homeassistant"]
