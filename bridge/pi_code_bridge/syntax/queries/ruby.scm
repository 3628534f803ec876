(comment) @comment
[(string) (bare_string) (heredoc_body) (delimited_symbol)] @string
(delimited_symbol (interpolation) @code)
[(regex) (subshell) (uninterpreted)] @prose
(string (interpolation) @code)
(bare_string (interpolation) @code)
(heredoc_body (interpolation) @code)
(regex (interpolation) @code)
(subshell (interpolation) @code)

(module name: (_) @name @qualified) @module
(class name: (_) @name @qualified) @class
(method name: (_) @name (#eq? @name "initialize")) @constructor
(module body: (_ (method name: (_) @name) @method))
(method name: (_) @name) @function
(singleton_method name: (_) @name) @method
(alias name: (identifier) @name) @method
(assignment left: (constant) @name) @constant
(call
  method: (identifier) @_macro
  arguments: (argument_list (simple_symbol) @names)
  (#match? @_macro "^[cm]?attr_(reader|writer|accessor)$")) @property
(call
  method: (identifier) @_macro
  arguments: (argument_list . (simple_symbol) @names @brief)
  (#any-of? @_macro "alias_method" "define_method")) @method

(call !receiver method: (identifier) @_verb arguments: (argument_list . (string) @from) (#any-of? @_verb "require" "require_relative" "load")) @import
(call method: (identifier) @_verb arguments: (argument_list . (simple_symbol) . (string) @from) (#eq? @_verb "autoload")) @import

(call
  method: (identifier) @_runner
  arguments: (argument_list . [(string) (constant) (scope_resolution)] @label)
  block: (_)
  (#any-of? @_runner "describe" "context" "it" "specify" "test" "scenario")) @test

(class superclass: (_ (_) @base)) @derived
([(class body: (_ (call !receiver method: (_) @_verb arguments: (_ (_) @base))))
  (module body: (_ (call !receiver method: (_) @_verb arguments: (_ (_) @base))))] @derived
  (#any-of? @_verb "include" "prepend" "extend")
  (#not-eq? @base "self"))

; Usage
[(method name: (_) @name parameters: (_)? @parameters) (singleton_method name: (_) @name parameters: (_)? @parameters)
 (lambda parameters: (_)? @parameters)] @scope
[(class) (module)] @scope.type
[(block parameters: (_)? @parameters) (do_block parameters: (_)? @parameters)] @scope.block

(call receiver: (_)? @receiver method: [(identifier) (constant) (super)] @name arguments: (_)? @arguments) @call
(call receiver: (_) @receiver method: [(identifier) (constant)] @member)
[(scope_resolution) (instance_variable) (class_variable)] @access
(pair key: (hash_key_symbol) @label value: (_))

; In a block, an assignment is taken to be the method's.
[(assignment left: (call receiver: (self) method: (_) @target) right: (_) @value)
 (operator_assignment left: (call receiver: (self) method: (_) @target) operator: "||=" right: (_) @value)] @attribute
(assignment left: (_) @target right: (_) @value)
(operator_assignment left: (_) @target operator: "||=" right: (_) @value)
(for pattern: (_) @target value: (_ (_) @value)) @element
(block_parameter name: (_) @target) @unknown @local
(rescue exceptions: (_)? @type variable: (_ (_) @target))

; Shapes
(nil) @null @expression
[(identifier) (constant)] @name @expression
[(instance_variable) (class_variable)] @self @name @expression
(self) @self @expression
(super) @super @expression
(scope_resolution scope: (_)? @step name: (_) @name) @expression
(call receiver: (_) @step method: (_) @_new (#eq? @_new "new")) @called @expression
(call receiver: (_)? @step method: (_) @step) @called @expression
(element_reference object: (_) @step) @indexed @expression
[(parenthesized_statements (_) @step .) (assignment right: (_) @step)] @expression
[(string) (simple_symbol) (integer) (float) (true) (false) (array) (hash) (regex) (string_array)] @literal @expression

(comment) @ignore @annotation
(exceptions (_) @part) @annotation

[(left_assignment_list (_) @part) (destructured_left_assignment (_) @part) (rest_assignment (_) @part)
 (destructured_parameter (_) @part)] @pattern

(optional_parameter name: (_) @target) @optional @parameter
(keyword_parameter name: (_) @target value: (_)? @optional) @keyword @parameter
[(splat_parameter name: (_)? @target) (forward_parameter)] @rest @parameter
(hash_splat_parameter name: (_)? @target) @keywords @parameter
[(block_parameter) (hash_splat_nil)] @ignore @parameter

(pair key: [(hash_key_symbol) (simple_symbol)] @keyword value: (_)? @value) @argument
[(hash_splat_argument (_)? @value) (pair)] @keywords @argument
[(splat_argument (_)? @value) (forward_argument)] @rest @argument
(block_argument) @ignore @argument
