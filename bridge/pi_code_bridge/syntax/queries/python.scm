(comment) @comment
(string) @string
(module (string) @docstring)
(block (string) @docstring)
(string (interpolation) @code)
; A quoted annotation names a type.
(typed_parameter type: (type (string) @code))
(typed_default_parameter type: (type (string) @code))
(function_definition return_type: (type (string) @code))
(decorator) @decorator

(decorated_definition
  (decorator [(identifier) @_mark (attribute attribute: (identifier) @_mark)])
  definition: (function_definition name: (identifier) @name @secondary) @function
  (#any-of? @_mark "overload" "setter" "deleter"))
(function_definition name: (identifier) @name body: (block . (string)? @doc)) @function
(class_definition name: (identifier) @name body: (block . (string)? @doc)) @class
(class_definition superclasses: (argument_list (_) @base)) @derived
(ERROR "def" . (identifier) @name @function)
(ERROR "class" . (identifier) @name @class)
(type_alias_statement left: (type [(identifier) @name (generic_type (identifier) @name)])) @type
(assignment left: [(identifier) @name (pattern_list (identifier) @name) (tuple_pattern (identifier) @name)]) @variable
(function_definition
  name: (identifier) @_method
  body: (block (assignment left: (attribute object: (identifier) @_self attribute: (identifier) @name @hoisted)) @field)
  (#eq? @_method "__init__") (#eq? @_self "self"))
(assignment
  left: [
    (attribute object: (identifier) @_self attribute: (identifier) @name)
    (pattern_list (attribute object: (identifier) @_self attribute: (identifier) @name))
    (tuple_pattern (attribute object: (identifier) @_self attribute: (identifier) @name))]
  (#any-of? @_self "self" "cls")) @field @assigned
(as_pattern_target (attribute object: (identifier) @_self attribute: (identifier) @name) (#eq? @_self "self")) @field @assigned

(import_statement name: [(dotted_name) @from (aliased_import name: (_) @from alias: (_) @alias)]) @import
(import_from_statement
  module_name: (_) @from
  name: [(dotted_name) @imported (aliased_import name: (_) @imported alias: (_) @alias)]) @import
(import_from_statement module_name: (_) @from (wildcard_import) @all) @import

(module (assignment left: (identifier) @exhaustive right: [(list) (tuple)] (#eq? @exhaustive "__all__")))
(module
  (_ left: (identifier) @_all right: [(list (string) @export @exported) (tuple (string) @export @exported)])
  (#eq? @_all "__all__"))

; Usage
(function_definition name: (_) @name parameters: (_) @parameters return_type: (_)? @returns) @scope @either @bound
(lambda parameters: (_) @parameters) @scope @either
(lambda parameters: (_ . (identifier) @_self) (#eq? @_self "self")) @scope @bound
(lambda) @scope
; `__new__` is given its class with or without the mark.
(decorated_definition
  (decorator [(identifier) @_mark (attribute attribute: (identifier) @_mark)])
  definition: (function_definition name: (_) @_name) @scope @static
  (#any-of? @_mark "staticmethod" "abstractstaticmethod") (#not-eq? @_name "__new__"))
(class_definition) @scope.type
[(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope.block

; `[*f(x)]` is parsed as a call of `*f`.
(call
  function: [
    (identifier) @name @call
    (attribute attribute: (identifier) @name) @call
    (list_splat [(identifier) @name (attribute attribute: (identifier) @name)] @call)
    (parenthesized_expression [(identifier) @name (attribute attribute: (identifier) @name)] @call)]
  arguments: [(argument_list) @arguments (generator_expression) @sole])
(decorator [(identifier) @name (attribute attribute: (identifier) @name)] @call) @implied
; `type(x).a = 1` is parsed as a type alias.
(type_alias_statement "type" @name left: (type (attribute object: (parenthesized_expression) @arguments)))
[(attribute) (member_type)] @access
(case_pattern (dotted_name) @access)
(class_pattern (dotted_name) @access)
(keyword_pattern (dotted_name) @access)
(class_pattern (dotted_name) @receiver (case_pattern (keyword_pattern . (identifier) @member)))
(keyword_argument name: (_) @label)

(assignment left: (_) @target type: (_)? @type right: (_)? @value)
(type_alias_statement left: (type (attribute) @target) right: (type (_) @value))
(named_expression name: (_) @target value: (_) @value)
(for_statement left: (_) @target right: (_) @value) @element
(for_in_clause left: (_) @target right: (_) @value) @element @local
(except_clause (as_pattern . (_) @type alias: (_ (_) @target)))
(as_pattern . (_) @value alias: (_ (_) @target)) @entered
(as_pattern (case_pattern (class_pattern . (_) @type)) (identifier) @target)
(as_pattern (case_pattern) (identifier) @target) @unknown
(case_pattern (dotted_name . (identifier) @target .)) @unknown
(keyword_pattern (dotted_name . (identifier) @target .)) @unknown
(splat_pattern (identifier) @target) @unknown
[(return_statement (_) @result) (yield (_) @result)]
(global_statement (identifier) @global)
(nonlocal_statement (identifier) @nonlocal)

; Shapes
(none) @null @expression
(identifier) @name @expression
(attribute object: (_) @step attribute: (_) @name) @expression
(member_type (type (_) @step) (identifier) @name) @expression
(dotted_name (identifier) @step) @expression
(call function: (identifier) @super (#eq? @super "super")) @expression
(call function: (identifier) @_type arguments: (_ "(" . (comment)* . (identifier) @step) (#eq? @_type "type") (#eq? @step "self")) @expression
(call function: (_) @_copy arguments: (_ "(" . (comment)* . (identifier) @step) (#match? @_copy "^(copy\\.)?(deep)?copy$") (#eq? @step "self")) @called @expression
(call function: (_) @step) @called @expression
(subscript value: (_) @step subscript: (slice)) @expression
(subscript value: (_) @step) @indexed @expression
(parenthesized_expression (expression) @step) @expression
(await (_) @step) @expression
(list_splat (_) @step) @expression
(assignment right: (_) @step) @expression
(named_expression value: (_) @step) @expression
[(string) (concatenated_string) (integer) (float) (true) (false) (list) (tuple) (set) (dictionary) (expression_list)
 (list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @literal @expression

(boolean_operator left: (_) @part "or" right: (_) @part) @choice
(conditional_expression . (expression) @part . "if" "else" . (expression) @part) @choice
(parenthesized_expression (expression) @part) @choice

[(list (_) @part) (tuple (_) @part) (set (_) @part) (dictionary (pair value: (_) @part))
 (list_comprehension body: (_) @part) (set_comprehension body: (_) @part) (generator_expression body: (_) @part)
 (dictionary_comprehension body: (pair value: (_) @part))] @collection

[(none) (keyword_argument) (dictionary_splat) (comment)] @ignore @annotation
(list_splat) @annotation
(string (string_content) @quoted) @annotation
(type (_) @part) @annotation
(union_type (_) @part) @annotation
(tuple (_) @part) @annotation
(parenthesized_expression (_) @part) @annotation
(binary_operator left: (_) @part "|" right: (_) @part) @annotation
(generic_type (identifier) @_form (type_parameter (type) @part) (#any-of? @_form "Optional" "Union" "ClassVar" "Final")) @annotation
(generic_type (identifier) @_form (type_parameter . (type) @part) (#eq? @_form "Annotated")) @annotation
(generic_type (identifier) @_form (#eq? @_form "Literal")) @literal @annotation
(generic_type (identifier) @name (type_parameter (type) @of)) @annotation
(subscript value: (_) @_form subscript: (_) @part (#match? @_form "(^|\\.)(Optional|Union|ClassVar|Final)$")) @annotation
(subscript value: (_) @_form . subscript: (_) @part (#match? @_form "(^|\\.)Annotated$")) @annotation
(subscript value: (_) @_form (#match? @_form "(^|\\.)Literal$")) @literal @annotation
(subscript value: (_) @step subscript: (_) @of) @annotation

[(pattern_list (_) @part) (tuple_pattern (_) @part) (list_pattern (_) @part) (tuple (_) @part) (list (_) @part)
 (list_splat_pattern (_) @part) (list_splat (_) @part) (subscript)] @pattern

(positional_separator) @after.positional @parameter
(keyword_separator) @before.keywords @parameter
[(list_splat_pattern (_) @target) (typed_parameter (list_splat_pattern (_) @target))] @rest @parameter
[(dictionary_splat_pattern (_) @target) (typed_parameter (dictionary_splat_pattern (_) @target))] @keywords @parameter
(typed_parameter (identifier) @target type: (_) @type) @parameter
(default_parameter name: (_) @target value: (_) @default) @optional @parameter
(typed_default_parameter name: (_) @target type: (_) @type value: (_) @default) @optional @parameter

(keyword_argument name: (_) @keyword value: (_) @value) @argument
(dictionary_splat (expression) @value) @keywords @argument
(list_splat) @rest @argument
([(call) (attribute) (subscript) (binary_operator) (boolean_operator) (conditional_expression)] @rest @argument (#match? @rest "^\\*"))
