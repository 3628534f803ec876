; A component's props are `@property`, and what else its template can name is `@field`.
(call_expression
  function: (identifier) @_macro
  type_arguments: (type_arguments (object_type (property_signature name: (property_identifier) @name @hoisted) @property))
  (#eq? @_macro "defineProps"))
(call_expression
  function: (identifier) @_macro
  type_arguments: (type_arguments [(type_identifier) @props (generic_type name: (_) @props) (intersection_type (type_identifier) @props)])
  (#eq? @_macro "defineProps"))
(call_expression
  function: (identifier) @_macro
  arguments: (arguments [(object (pair key: (property_identifier) @name @hoisted) @property) (array (string (string_fragment) @name @hoisted) @property)])
  (#eq? @_macro "defineProps"))
(call_expression
  function: (identifier) @_macro
  arguments: (arguments (object (pair key: (property_identifier) @name @hoisted @secondary) @property))
  (#eq? @_macro "withDefaults"))
(variable_declarator
  name: (object_pattern [
    (shorthand_property_identifier_pattern) @name @hoisted @secondary @property
    (object_assignment_pattern left: (_) @name @hoisted @secondary) @property
    (pair_pattern key: (property_identifier) @name @hoisted @secondary) @property])
  value: (call_expression function: (identifier) @_macro)
  (#eq? @_macro "defineProps"))
; Not in an object that is nested in another, such as the settings of a library's component.
([
  (export_statement (object (pair
    key: (property_identifier) @_option
    value: [(object (pair key: (property_identifier) @name) @property) (array (string (string_fragment) @name) @property)])))
  (as_expression (object (pair
    key: (property_identifier) @_option
    value: [(object (pair key: (property_identifier) @name) @property) (array (string (string_fragment) @name) @property)])))
  (variable_declarator (object (pair
    key: (property_identifier) @_option
    value: [(object (pair key: (property_identifier) @name) @property) (array (string (string_fragment) @name) @property)])))
  (arguments (object (pair
    key: (property_identifier) @_option
    value: [(object (pair key: (property_identifier) @name) @property) (array (string (string_fragment) @name) @property)])))]
  (#eq? @_option "props"))
(method_definition
  name: (property_identifier) @_option
  body: (statement_block (return_statement (object (pair key: (property_identifier) @name @hoisted) @field)))
  (#any-of? @_option "data" "setup"))
(pair
  key: (property_identifier) @_option
  value: (arrow_function body: (parenthesized_expression (object (pair key: (property_identifier) @name @hoisted) @field)))
  (#eq? @_option "data"))
(pair
  key: (property_identifier) @_option
  value: (object (pair key: (property_identifier) @name value: [(object) (identifier) (call_expression)]) @field)
  (#any-of? @_option "computed" "methods" "inject"))

