<!-- Gendarme's rules about defects. Its naming and design rules are for public class libraries. -->
<gendarme>
  <ruleset name="default">
    <!-- So are the rules left out below, unless a comment says otherwise. -->
    <rules include="*" from="Gendarme.Rules.BadPractice.dll" exclude="PreferSafeHandleRule"/>
    <rules include="*" from="Gendarme.Rules.Concurrency.dll"/>
    <!-- This one takes each function that returns a stream for a leak. -->
    <rules include="*" from="Gendarme.Rules.Correctness.dll" exclude="EnsureLocalDisposalRule"/>
    <rules include="*" from="Gendarme.Rules.Exceptions.dll"
           exclude="ExceptionShouldBeVisibleRule | MissingExceptionConstructorsRule | UseObjectDisposedExceptionRule"/>
    <rules include="*" from="Gendarme.Rules.Interoperability.dll"
           exclude="CentralizePInvokesIntoNativeMethodsTypeRule"/>
    <rules include="*" from="Gendarme.Rules.Portability.dll"/>
    <rules include="*" from="Gendarme.Rules.Security.dll"/>
  </ruleset>
</gendarme>
