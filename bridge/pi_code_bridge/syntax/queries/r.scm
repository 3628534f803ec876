(comment) @comment
(string) @string
(function_definition) @scope

(binary_operator lhs: [(identifier) @name (string (string_content) @name)] ["<-" "=" "<<-"] rhs: (function_definition) @value) @function
(program (binary_operator lhs: (identifier) @name ["<-" "="]) @variable)

(call
  function: (identifier) @_verb
  arguments: (arguments . (argument value: [(identifier) (string)] @from))
  (#any-of? @_verb "library" "require" "source")) @import
(call function: (identifier) @_runner arguments: (arguments . (argument value: (string) @label)) (#eq? @_runner "test_that")) @test

; Usage
(call function: [(identifier) @name (namespace_operator rhs: (_) @name) (extract_operator rhs: (_) @name)] @call)
(function_definition) @scope
