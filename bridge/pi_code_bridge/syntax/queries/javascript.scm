(field_definition
  property: (_) @name
  value: [(arrow_function) (function_expression) (generator_function)] @value) @method
(field_definition property: (_) @name) @field
(method_definition
  name: (_) @_method
  body: (statement_block
    (expression_statement
      (assignment_expression left: (member_expression object: (this) property: (property_identifier) @name @hoisted)) @field))
  (#eq? @_method "constructor"))
; A function whose name has a capital is taken for a constructor.
(function_declaration
  name: (_) @parent
  body: (statement_block
    (expression_statement
      (assignment_expression left: (member_expression object: (this) property: (property_identifier) @name)) @field @assigned))
  (#match? @parent "^[A-Z]"))
(assignment_expression left: (member_expression object: (this) property: (property_identifier) @name)) @field @assigned

; Prototypes and CommonJS.
(assignment_expression
  left: (member_expression
    object: (member_expression object: (_) @parent property: (_) @_prototype) property: (_) @name)
  right: [(identifier) (member_expression) (assignment_expression) (arrow_function) (function_expression) (generator_function)] @value @brief
  (#eq? @_prototype "prototype") (#not-eq? @name "constructor")) @method
(assignment_expression
  left: (member_expression) @_left
  right: [(function_expression name: (_) @name) @function (class name: (_) @name) @class]
  (#eq? @_left "module.exports"))
(assignment_expression
  left: [(identifier) @name (member_expression property: (_) @name)] @_left
  right: (class) @value
  (#not-eq? @_left "module.exports")) @class
(assignment_expression
  left: (member_expression object: (_) @_exports property: (_) @export)
  right: (identifier)? @exported
  (#any-of? @_exports "exports" "module.exports"))
(call_expression
  function: (member_expression) @_define
  arguments: (arguments . (_) @_exports . (string (string_fragment) @export @code))
  (#eq? @_define "Object.defineProperty") (#any-of? @_exports "exports" "module.exports") (#not-eq? @export "__esModule"))
(assignment_expression
  left: (member_expression) @_exports
  right: [
    (identifier) @export @exported
    (function_expression name: (_) @export @exported)
    (class name: (_) @export @exported)
    (object [
      (shorthand_property_identifier) @export @exported
      (pair key: (_) @export value: (identifier)? @exported)
      (method_definition name: (_) @export @exported)])]
  (#eq? @_exports "module.exports"))

(class_declaration (class_heritage (_) @base)) @derived
(class (class_heritage (_) @base)) @derived

; Usage
(field_definition property: (_) @name value: [(arrow_function) (function_expression) (generator_function)] @scope)
(field_definition property: (_) @target value: (_)? @value) @attribute
