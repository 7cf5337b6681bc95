blueprint:
  name: Everkeep change notice
  description: Shows a notification when something in a folder of the vault is changed, except by an automation.
  domain: automation
  input:
    folder:
      name: Folder
      description: Leave it empty to watch the whole vault.
      default: ""
      selector:
        text:

mode: queued
max: 100
variables:
  folder: !input folder
triggers:
  - trigger: event
    event_type: everkeep_changed
conditions:
  - "{{ trigger.event.data.client != 'ha-integration' }}"
actions:
  - variables:
      paths: >-
        {% set prefix = (folder | string | trim('/ ')) ~ '/' %}
        {% set found = namespace(paths=[]) %}
        {% for path in trigger.event.data.paths if prefix == '/' or (path ~ '/').startswith(prefix) %}
          {% set found.paths = found.paths + [path.splitlines() | join(' ')] %}
        {% endfor %}
        {{ found.paths[:10] }}
  - condition: "{{ paths | count > 0 }}"
  - action: persistent_notification.create
    data:
      title: "Everkeep: change {{ trigger.event.data.change }} by {{ trigger.event.data.client }}"
      # Indented as a code block, so that a file's name cannot become a link or a picture.
      message: |-
        Changed:
        {% for path in paths %}
            {{ path }}
        {%- endfor %}
