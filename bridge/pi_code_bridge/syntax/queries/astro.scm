; A component's props are `@property`.
([(interface_declaration name: (_) @props) (type_alias_declaration name: (_) @props)] (#eq? @props "Props"))
(variable_declarator
  name: (object_pattern [
    (shorthand_property_identifier_pattern) @name @hoisted @property
    (object_assignment_pattern left: (_) @name @hoisted) @property
    (pair_pattern key: (property_identifier) @name @hoisted) @property])
  value: (_) @_value
  (#match? @_value "^Astro\\.props\\b"))

