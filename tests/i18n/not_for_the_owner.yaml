# The codes of everkeep/messages/ that no page shows, as patterns. Every other code needs the owner's words in
# errors.yaml, in each language.
only tools, the command line and the servers' clients meet these: >
  cli.* tools.* sql.* rest.* settings.* ui.ingress_only
  server.port_* server.cannot_listen server.token_needed server.retry_later server.credentials_unavailable
  server.*_forbidden server.not_acceptable server.bad_body server.unknown_prompt server.form_needed
  server.redirects_too_long server.bad_challenge server.state_too_long server.grant_ended
  access.bad_token_* access.blank_folder access.other_token embedding.no_copy embedding.wrong_copy
  supervisor.bad_* supervisor.vault_missing vault.in_use vault.no_other_vault vault.unknown_vault
  webhooks.unknown_action
rules that bind assistants alone: >
  vault.masked_* vault.not_movable vault.not_read vault.owner_sets_policies vault.read_only_client
  vault.replaces_secret vault.retry_* vault.rev_required vault.too_long_to_replace
  text.mask_written text.secret_* history.deleted_outside history.replaced_outside history.out_of_reach
  history.zone_stays
the arguments of tools that no page has: >
  history.ambiguous_checkpoint history.no_checkpoints history.unknown_checkpoint history.outside_checkpoint
  history.later_edits* history.changed_since index.bad_condition
  memory.bad_day memory.bad_period memory.bad_front_matter memory.empty_content memory.merge_* memory.more_tasks
  memory.private_name memory.tags_unknown search.*glob* search.pattern_memory search.timeout
  text.*heading* text.*pattern* text.*_match text.*_matches text.*edit_refused text.*edits* text.empty_quote
  text.lines_* text.not_in_* text.splits_accent text.too_many_replacements text.unclosed_block text.unknown_encoding
the links that assistants hand out: >
  access.no_link_address access.no_http_server access.relay_without_links access.too_many_links
  transfer.link_with_secret transfer.link_unchecked
tables for SQL: >
  documents.assumed_* documents.*_rows documents.*_column documents.doubtful_totals documents.may_be_total
  documents.mixed_currencies documents.no_table documents.no_workbook documents.offset_column
  documents.serial_dates documents.table_too_large*
  documents.too_many_cells documents.too_many_columns documents.unreadable_cells
saving pages, crawling and importing: >
  web.crawl* web.robots_* web.page_* web.*chromium* web.client_revoked web.instructions_name web.no_text
  web.not_a_page web.pdf_needs_pdf web.scripts_too_large web.timeout web.too_many_crawls
  transfer.member_* transfer.archive_too_large transfer.name_taken transfer.no_list transfer.no_url
  transfer.refused transfer.too_large transfer.unknown_format transfer.unreadable
parts of a message whose translation does without them: >
  net.url_* state.none web.feed webhooks.webhook transfer.mailbox memory.index_gaps
words that are not ours: general.verbatim
