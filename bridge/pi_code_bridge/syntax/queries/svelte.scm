; A component's props are `@property`.
(export_statement (lexical_declaration "let" (variable_declarator name: (identifier) @name) @property))
(variable_declarator
  name: (object_pattern [
    (shorthand_property_identifier_pattern) @name @hoisted @property
    (object_assignment_pattern left: (_) @name @hoisted) @property
    (pair_pattern key: (property_identifier) @name @hoisted) @property])
  value: (call_expression function: (identifier) @_rune)
  (#eq? @_rune "$props"))
(variable_declarator
  type: (type_annotation [(type_identifier) @props (generic_type name: (_) @props) (intersection_type (type_identifier) @props)])
  value: (call_expression function: (identifier) @_rune)
  (#eq? @_rune "$props"))
(variable_declarator
  type: (type_annotation [
    (object_type (property_signature name: (property_identifier) @name @hoisted @secondary) @property)
    (intersection_type (object_type (property_signature name: (property_identifier) @name @hoisted @secondary) @property))])
  value: (call_expression function: (identifier) @_rune)
  (#eq? @_rune "$props"))
(program (lexical_declaration "let" (variable_declarator name: (object_pattern (shorthand_property_identifier_pattern) @name)) @variable))
(program
  (labeled_statement
    label: (statement_identifier) @_label
    body: (expression_statement (assignment_expression left: (identifier) @name @secondary) @variable))
  (#eq? @_label "$"))

