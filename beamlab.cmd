@echo off
rem Starts beamlab, building it first if its sources have changed. See beamlab --help.
rem The script "beamlab" is its twin; what they have in common is in dev.beamlab.launcher.boot.
setlocal DisableDelayedExpansion

for %%d in ("%~dp0.") do set "_home=%%~fd"
set "_java=java"
if defined JAVA_HOME set "_java=%JAVA_HOME%\bin\java"
if defined JAVA_HOME (if exist "%_java%.exe" goto found) else (where /q java && goto found)
echo beamlab: it needs a JDK, 17 or later: set JAVA_HOME or put java on the PATH. 1>&2
exit /b 1

:found
set "_kit=%_home%\kit"
if not exist "%_kit%" set "_kit=%_home%\src\launcher\target\kit"
if exist "%_kit%\beamlab.jar" if exist "%_kit%\boot" goto built
"%_java%" "%_home%\src\launcher\src\main\java\dev\beamlab\launcher\boot\Build.java" "%_home%" <nul
if errorlevel 1 exit /b 1

:built
set "_options="
for /f "usebackq delims=" %%o in (`call "%_java%" -XX:+UseSerialGC -XX:-UsePerfData -XX:TieredStopAtLevel=1 -cp "%_kit%\boot" dev.beamlab.launcher.boot.Launch "%_home%" "%_kit%" ^<nul`) do call set _options=%%_options%% "%%o"
if not defined _options exit /b 1

"%_java%" %_options% "-Dbeamlab.home=%_home%" -jar "%_kit%\beamlab.jar" %*
exit /b %errorlevel%
