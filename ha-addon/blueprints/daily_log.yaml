blueprint:
  name: Everkeep daily log
  description: Adds a line to today's note whenever one of these entities changes its state.
  domain: automation
  input:
    entities:
      name: Entities
      description: Choose ones that change a few times a day, such as doors and people. Each line is a change in the vault's history.
      selector:
        entity:
          multiple: true
    folder:
      name: Folder
      description: Where the notes go, one a day.
      default: log
      selector:
        text:

mode: queued
max: 100
variables:
  folder: !input folder
triggers:
  - trigger: state
    entity_id: !input entities
    not_from: [unavailable, unknown]
    not_to: [unavailable, unknown]
conditions:
  - "{{ trigger.from_state is not none and trigger.to_state is not none }}"
actions:
  - action: everkeep.append
    data:
      path: "{{ (folder ~ '/' if folder else '') ~ now().date() }}.md"
      content: "- {{ now().strftime('%H:%M') }} {{ trigger.to_state.name }}: {{ trigger.to_state.state }}"
