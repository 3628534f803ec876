[(line_comment) (multiline_comment)] @comment
[(string_literal) (character_literal)] @string
(string_literal [(interpolated_identifier) (interpolated_expression)] @code)
(annotation) @decorator
[(lambda_literal) (anonymous_function) (anonymous_initializer) (getter) (setter)] @scope

(class_declaration "interface" (type_identifier) @name (class_body)? @body) @interface
(class_declaration (type_identifier) @name (enum_class_body) @body) @enum
(class_declaration (type_identifier) @name (class_body)? @body) @class
(ERROR "class" . [(simple_identifier) (type_identifier)] @name @class)
(object_declaration (type_identifier) @name (class_body)? @body) @object
(companion_object (type_identifier) @name (class_body)? @body) @object
(type_alias (type_identifier) @name) @type
(function_declaration (simple_identifier) @name . (function_value_parameters) (function_body)? @body) @function
(secondary_constructor "constructor" @name @brief "{"? @opening) @constructor
(property_declaration (variable_declaration (simple_identifier) @name)) @variable
(class_parameter (binding_pattern_kind) (simple_identifier) @name) @field
(enum_entry (simple_identifier) @name) @member

(import_header (identifier) @from (wildcard_import) @all) @import
(import_header (identifier) @path (import_alias (_) @alias)? (wildcard_import)? @ignore) @import

[(class_declaration (delegation_specifier) @base) (object_declaration (delegation_specifier) @base)
 (companion_object (delegation_specifier) @base)] @derived

; Usage
(function_declaration
  (simple_identifier) @name . (function_value_parameters) @parameters . [(user_type) (nullable_type)]? @returns) @scope @either
(function_declaration (simple_identifier) @name . (function_value_parameters) @parameters) @scope @either
(secondary_constructor "constructor" @name (function_value_parameters) @parameters) @scope @either
(class_declaration (type_identifier) @name (primary_constructor) @scope @parameters) @either
(anonymous_function (function_value_parameters) @parameters) @scope
(lambda_literal (lambda_parameters) @parameters) @scope
; An extension has a receiver of its own, and so can any lambda.
[(function_declaration receiver: (_)) (lambda_literal)] @scope @unbound
[(class_declaration) (object_declaration) (companion_object)] @scope.type
(object_literal) @scope.type @unbound
[(control_structure_body) (function_body) (for_statement) (catch_block) (try_expression) (anonymous_initializer)] @scope.block

(call_expression
  . (call_expression . [(simple_identifier) @name (navigation_expression (navigation_suffix (simple_identifier) @name))] @call (call_suffix (value_arguments) @arguments .))
  (call_suffix . (annotated_lambda) @trailing))
(call_expression . [(simple_identifier) @name (navigation_expression (navigation_suffix (simple_identifier) @name))] @call (call_suffix (value_arguments)? @arguments (annotated_lambda)? @trailing))
(constructor_invocation (user_type (type_identifier) @name . (type_arguments)? .) @call (value_arguments) @arguments)
(constructor_delegation_call ["this" "super"] @name (value_arguments) @arguments)
[(navigation_expression) (directly_assignable_expression (navigation_suffix)) (user_type (type_identifier) (type_identifier))] @access
(callable_reference (type_identifier) @receiver (simple_identifier) @member)
(value_argument . (simple_identifier) @label "=")

(class_parameter (simple_identifier) @target . [(user_type) (nullable_type)]? @type) @attribute
(property_declaration (variable_declaration . (_) @target (_)? @type) "=" . (_) @value) @local
(property_declaration (variable_declaration . (_) @target (_)? @type)) @local
(for_statement (variable_declaration . (_) @target (_)? @type) . (_) @value) @element @local
(multi_variable_declaration (variable_declaration . (_) @target)) @unknown @local
(catch_block (simple_identifier) @target . (_) @type) @local
(assignment (directly_assignable_expression) @target "=" . (_) @value) @assigned

; Shapes
(null_literal) @null @expression
[(simple_identifier) (type_identifier)] @name @expression
(this_expression (type_identifier)) @expression
(this_expression) @self @expression
(super_expression) @super @expression
[(navigation_expression . (_) @step (navigation_suffix (simple_identifier) @name))
 (directly_assignable_expression . (_) @step . (navigation_suffix (simple_identifier) @name) .)] @expression
(user_type (type_identifier) @name (type_arguments (_) @of)?) @expression
[(call_expression . (_) @step) (as_expression (_) @step .)] @called @expression
(indexing_expression . (_) @step) @indexed @expression
[(parenthesized_expression . (_) @step .) (postfix_expression . (_) @step "!!") (nullable_type (user_type) @step)
 (directly_assignable_expression . (simple_identifier) @step .)] @expression
[(string_literal) (character_literal) (integer_literal) (real_literal) (boolean_literal)] @literal @expression

[(delegation_specifier . (_) @part) (constructor_invocation . (_) @part) (explicit_delegation . (_) @part)
 (nullable_type . (_) @part) (type_projection (_) @part .)] @annotation

(function_value_parameters (parameter) @item)
(function_value_parameters (parameter) @defaulted . "=")
(function_value_parameters (parameter_modifiers (parameter_modifier "vararg")) . (parameter) @variadic)
(primary_constructor (class_parameter) @item)
(primary_constructor (class_parameter (modifiers (parameter_modifier "vararg"))) @variadic)
(class_parameter (simple_identifier) @target . (_) @type "="? @optional) @parameter
[(parameter . (_) @target (_) @type) (variable_declaration . (_) @target (_)? @type)] @parameter

(value_argument . (simple_identifier) @keyword "=" (_) @value .) @argument
(value_argument (spread_expression (_) @value)) @rest @argument
