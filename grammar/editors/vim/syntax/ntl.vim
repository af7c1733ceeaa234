" Highlighting for NTL, with Lua in its bodies and tests.
if exists('b:current_syntax')
    finish
endif

" Vim's own lua.vim pairs blocks, so one missing `end` would run past the body's closing brace.
" These rules follow only what decides where a body ends.
syntax case match
syntax keyword ntlLuaKeyword and break do else elseif end for function goto if in local contained
syntax keyword ntlLuaKeyword not or repeat return then until while contained
syntax keyword ntlLuaConstant true false nil contained
syntax keyword ntlLuaGiven self msg entity receiver globals Family contained
syntax keyword ntlLuaBuiltin await broadcast cancel copy each emit emitted now spawn tick unpost wait contained
syntax keyword ntlLuaBuiltin nearest referrers within within_box contained
syntax keyword ntlLuaBuiltin prototype prototypes without contained
syntax keyword ntlLuaBuiltin vec2 vec3 vec4 math string table utf8 assert error ipairs contained
syntax keyword ntlLuaBuiltin next pairs pcall print select tonumber tostring type xpcall contained
syntax keyword ntlLuaBuiltin getmetatable setmetatable rawequal rawget rawlen rawset contained
syntax match ntlLuaMember /\.\@1<!\.\h\w*\|:\h\w*/ contained
syntax match ntlLuaNumber /\c\%(\<\d\|\.\@1<!\.\d\)\%([ep][+-]\|[[:alnum:].]\)*/ contained
syntax region ntlLuaString start=/\z(["']\)/ skip=/\\z\_s*\|\\\_./ end=/\z1\|$/ contained
    \ contains=ntlEscape
syntax region ntlLuaString start=/\[\z(=*\)\[/ end=/\]\z1\]/ contained
syntax match ntlLuaComment /--.*/ contained contains=ntlTodo,@Spell
syntax region ntlLuaComment start=/--\[\z(=*\)\[/ end=/\]\z1\]/ contained contains=ntlTodo,@Spell
syntax region ntlLuaTable start=/{/ end=/}/ contained contains=@ntlLua
syntax cluster ntlLua contains=ntlLua.*

" Directives, built-in types, states and priorities ignore letter case.
syntax case ignore

syntax match ntlNumber /\<0x\x\+\>\|\%(\<\d\+\%(\.\d*\)\=\|\.\@1<!\.\d\+\)\%(e[+-]\=\d\+\)\=f\=/
syntax keyword ntlBoolean true false null nil
syntax keyword ntlType bool int int8 int16 int32 int64 uint8 uint16 uint32 uint64 float double
syntax keyword ntlType string vec2 vec3 vec4 entity prototype families map message void
syntax match ntlType /\<System\.\w\+/
syntax region ntlString start=/"/ skip=/\\./ end=/"\|$/ contains=ntlEscape
syntax match ntlEscape /\\./ contained

syntax match ntlDirective /\w\@1<!\.\%(namespace\|debug\|const\|families\|globals\|field\)\>/
syntax match ntlDirective /\w\@1<!\.\%(function\|flags\|requires\|components\|without\)\>/
syntax match ntlDirective /\w\@1<!\.\%(children\|native\|on\|compiled\|was\|transient\)\>/
syntax match ntlDirective /\w\@1<!\.\%(enum\|struct\|message\|component\|entity\)\>/
    \ nextgroup=ntlName skipwhite skipempty
syntax match ntlDirective /\w\@1<!\.\%(library\|view\|handler\)\>/
    \ nextgroup=ntlName skipwhite skipempty
syntax match ntlDirective /\w\@1<!\.extend\>\%(\_s\+\%(entity\|component\|message\|struct\|enum\)\>\)\=/
    \ nextgroup=ntlName skipwhite skipempty
syntax match ntlName /\h\w*/ contained

syntax match ntlDirective /\w\@1<!\.\%(state\|priority\)\>/ nextgroup=ntlOrder skipwhite skipempty
syntax match ntlOrder /\%(pre\|impl\|post\)\>/ contained
syntax match ntlOrder /\%(normal\|\%(system\|super\)\=\%(high\|low\)\)\%(priority\)\=\>/ contained

" A bare path may hold //, which is no comment there.
syntax match ntlDirective /\w\@1<!\.\%(assembly\|include\|extern\)\>/ nextgroup=ntlPath skipwhite
syntax match ntlPath /"[^"]*"\=\|[^;"[:space:]][^;[:space:]]*/ contained

syntax match ntlDirective /\w\@1<!\.body\>/ nextgroup=ntlBody,ntlBeforeBody skipwhite skipempty
syntax match ntlDirective /\w\@1<!\.test\>/ nextgroup=ntlTestName skipwhite skipempty
syntax match ntlTestName /"\%([^"\\]\|\\.\)*"/ contained
    \ nextgroup=ntlBody,ntlBeforeBody skipwhite skipempty
syntax match ntlBeforeBody +//.*\|/\*\_.\{-}\*/+ contained
    \ nextgroup=ntlBody,ntlBeforeBody skipwhite skipempty
syntax region ntlBody matchgroup=ntlBodyBrace start=/{/ end=/}/ contained contains=@ntlLua

syntax keyword ntlTodo TODO FIXME contained
syntax match ntlComment +//.*+ contains=ntlTodo,@Spell
syntax match ntlDocComment +////\@!.*+ contains=ntlTodo,@Spell
syntax region ntlComment start=+/\*+ end=+\*/+ contains=ntlTodo,@Spell

" Only the start of the file tells whether a line is NTL or Lua.
syntax sync fromstart

highlight default link ntlBeforeBody Comment
highlight default link ntlBodyBrace Delimiter
highlight default link ntlBoolean Boolean
highlight default link ntlComment Comment
highlight default link ntlDirective Keyword
highlight default link ntlDocComment SpecialComment
highlight default link ntlEscape SpecialChar
highlight default link ntlLuaBuiltin Function
highlight default link ntlLuaComment Comment
highlight default link ntlLuaConstant Boolean
highlight default link ntlLuaGiven Identifier
highlight default link ntlLuaKeyword Statement
highlight default link ntlLuaNumber Number
highlight default link ntlLuaString String
highlight default link ntlName Identifier
highlight default link ntlNumber Number
highlight default link ntlOrder Constant
highlight default link ntlPath String
highlight default link ntlString String
highlight default link ntlTestName String
highlight default link ntlTodo Todo
highlight default link ntlType Type

let b:current_syntax = 'ntl'
