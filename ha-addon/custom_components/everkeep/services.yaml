append:
  fields:
    path: &path
      required: true
      example: log/house.md
      selector:
        text:
    content: &content
      required: true
      example: "- The boiler was serviced."
      selector:
        text:
          multiline: true
    section:
      example: Repairs
      selector:
        text:

write:
  fields:
    path: *path
    content: *content
    title:
      selector:
        text:
    tags: &tags
      selector:
        text:
          multiple: true
    properties:
      example: '{"room": "cellar"}'
      selector:
        object:
    replace:
      default: false
      selector:
        boolean:

search:
  fields:
    query:
      required: true
      example: boiler warranty
      selector:
        text:
    path:
      example: house
      selector:
        text:
    tags: *tags
    limit:
      default: 10
      selector:
        number:
          min: 1
          max: 50
          mode: box
