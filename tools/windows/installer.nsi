; Installs for the user alone, so it needs no administrator. __main__.py defines the names in capitals, and
; wording.py each $(Sentence).
;
; All that changes between releases is in the folder `program`. A new one is unpacked beside it and then takes its
; name, so an upgrade that fails leaves the old one working. Nothing is deleted but by name: installed.txt lists them.

Target amd64-unicode
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma
AllowSkipFiles off

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include TextFunc.nsh
!include WinVer.nsh

!define USUAL_FOLDER "$LOCALAPPDATA\Programs\Adjourn"
!define DATA_FOLDER "$LOCALAPPDATA\adjourn"
!define IN_APPS "Software\Microsoft\Windows\CurrentVersion\Uninstall\Adjourn"
!define PYTHONW "$INSTDIR\program\pythonw.exe"
!define START_MENU '-I -X utf8 "$INSTDIR\program\start_menu.py"'
!define ICON "$INSTDIR\program\adjourn.ico"
!define TRIES 40 ; a quarter of a second apart

Name Adjourn
OutFile "${OUTPUT}"
InstallDir "${USUAL_FOLDER}"
InstallDirRegKey HKCU "${IN_APPS}" InstallLocation
BrandingText "Adjourn ${VERSION}"
VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName Adjourn
VIAddVersionKey FileDescription "Adjourn Setup"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "GNU General Public License, version 3 or later"

!define MUI_ICON "${STAGE}/program/adjourn.ico"
!define MUI_UNICON "${STAGE}/program/adjourn.ico"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${STAGE}/panel.bmp"
!define MUI_WELCOMEPAGE_TITLE $(WelcomeTitle)
!define MUI_WELCOMEPAGE_TEXT "$(WhatFor)$\n$\n$(ForYouAlone)$\n$\n$(Upgrading)"
!define MUI_FINISHPAGE_TITLE $(FinishTitle)
!define MUI_FINISHPAGE_TEXT $(Finish)
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_TEXT $(OpenNow)
!define MUI_FINISHPAGE_RUN_FUNCTION OpenAdjourn
!define MUI_UNCONFIRMPAGE_TEXT_TOP $(Removing)
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!include "${STAGE}/wording.nsh"

!macro Fail why
  MessageBox MB_OK|MB_ICONSTOP "${why}" /SD IDOK
  SetErrorLevel 2
  Abort "${why}"
!macroend

!macro OnlyOneAtATime
  System::Call 'kernel32::CreateMutex(p 0, i 0, t "Adjourn Setup") p .r0 ?e'
  Pop $0
  ${If} $0 = 183 ; ERROR_ALREADY_EXISTS
    !insertmacro Fail $(Twice)
  ${EndIf}
!macroend

; Leaves the error flag set if it never works. A process takes a moment to end, and a virus scanner to let go of a file.
!macro Patiently instruction
  ${For} $9 1 ${TRIES}
    ClearErrors
    ${instruction}
    ${IfNot} ${Errors}
      ${Break}
    ${EndIf}
    Sleep 250
    SetErrors
  ${Next}
!macroend

; NSIS wants the uninstaller's functions written out again, under names that begin with `un.`.
!macro SharedFunctions un
  ; Sets the error flag if anything still runs from the installation.
  Function ${un}StopAdjourn
    ${If} ${FileExists} "$INSTDIR\program\python.exe"
      DetailPrint $(Stopping)
      nsExec::Exec '"$INSTDIR\adjourn.exe" stop'
      Pop $0
    ${EndIf}
    !insertmacro Patiently "Call ${un}CheckNothingRuns"
  FunctionEnd

  Function ${un}CheckNothingRuns
    StrCpy $2 idle
    FindFirst $3 $4 "$INSTDIR\program\python*.exe"
    ${DoWhile} $4 != ""
      FileOpen $0 "$INSTDIR\program\$4" a ; a program that runs cannot be opened for writing
      ${IfThen} $0 == "" ${|} StrCpy $2 running ${|}
      FileClose $0
      FindNext $3 $4
    ${Loop}
    FindClose $3
    ClearErrors
    ${IfThen} $2 == running ${|} SetErrors ${|}
  FunctionEnd

  ; The folder in $R0 stays only if it holds something of the user's, or something that cannot be deleted.
  Function ${un}RemoveProgram
    ClearErrors
    FileOpen $0 "$R0\installed.txt" r
    ${IfNot} ${Errors}
      SetDetailsPrint none
      StrCpy $2 whole
      ${Do}
        FileRead $0 $1
        ${TrimNewLines} $1 $1
        ${IfThen} $1 == "" ${|} ${Break} ${|}
        ${If} ${FileExists} "$R0\$1\*.*"
          RMDir "$R0\$1"
        ${Else}
          Delete "$R0\$1"
          ${IfThen} ${FileExists} "$R0\$1" ${|} StrCpy $2 partly ${|}
        ${EndIf}
      ${Loop}
      FileClose $0
      ${IfThen} $2 == whole ${|} Delete "$R0\installed.txt" ${|} ; else the next time needs it
      SetDetailsPrint lastused
    ${EndIf}
    RMDir $R0
  FunctionEnd

  ; What an upgrade has set aside, or has left because it was cut short.
  Function ${un}RemoveLeftovers
    FindFirst $3 $4 "$INSTDIR\program-*"
    ${DoWhile} $4 != ""
      StrCpy $R0 "$INSTDIR\$4"
      Call ${un}RemoveProgram
      FindNext $3 $4
    ${Loop}
    FindClose $3
  FunctionEnd
!macroend
!insertmacro SharedFunctions ""
!insertmacro SharedFunctions un.

Function .onInit
  ${IfNot} ${AtLeastWin10}
    !insertmacro Fail $(OldWindows)
  ${EndIf}
  !insertmacro OnlyOneAtATime
  ; Only /D=FOLDER on the command line chooses another folder. Windows's names ignore case, and so does `==`.
  System::Call 'kernel32::GetFullPathName(t "$INSTDIR", i ${NSIS_MAX_STRLEN}, t .r0, p 0)'
  StrCpy $INSTDIR $0
  StrLen $0 "${DATA_FOLDER}\"
  StrCpy $0 "$INSTDIR\" $0
  ${If} $0 == "${DATA_FOLDER}\"
    !insertmacro Fail $(AmongData)
  ${EndIf}
  ${DirState} $INSTDIR $0
  ${If} $0 = 1
  ${AndIf} $INSTDIR != "${USUAL_FOLDER}"
  ${AndIfNot} ${FileExists} "$INSTDIR\program\installed.txt"
  ${AndIfNot} ${FileExists} "$INSTDIR\program-new\installed.txt"
    !insertmacro Fail $(AmongFiles)
  ${EndIf}
FunctionEnd

Section
  Call RemoveLeftovers
  SetOutPath "$INSTDIR\program-new"
  File "${STAGE}/program/installed.txt" ; first, so that an unpacking that is cut short can be cleared away
  File /r /x installed.txt "${STAGE}/program/*"
  SetOutPath $INSTDIR ; this is also the current folder, which cannot be renamed

  Call StopAdjourn
  ${If} ${Errors}
    !insertmacro Fail $(StillRunning)
  ${EndIf}
  StrCpy $5 0
  ${Do}
    IntOp $5 $5 + 1
  ${LoopWhile} ${FileExists} "$INSTDIR\program-old-$5"
  ${If} ${FileExists} "$INSTDIR\program"
    !insertmacro Patiently 'Rename "$INSTDIR\program" "$INSTDIR\program-old-$5"'
    ${If} ${Errors}
      !insertmacro Fail $(InUse)
    ${EndIf}
  ${EndIf}
  !insertmacro Patiently 'Rename "$INSTDIR\program-new" "$INSTDIR\program"'
  ${If} ${Errors}
    Rename "$INSTDIR\program-old-$5" "$INSTDIR\program"
    !insertmacro Fail $(NotMoved)
  ${EndIf}
  Call RemoveLeftovers

  File "${STAGE}/adjourn.exe"
  File "${STAGE}/Licences.txt"
  WriteUninstaller "$INSTDIR\Uninstall.exe"
  WriteRegStr HKCU "${IN_APPS}" DisplayName Adjourn
  WriteRegStr HKCU "${IN_APPS}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${IN_APPS}" DisplayIcon "${ICON}"
  WriteRegStr HKCU "${IN_APPS}" InstallLocation $INSTDIR
  WriteRegStr HKCU "${IN_APPS}" UninstallString '"$INSTDIR\Uninstall.exe"'
  WriteRegStr HKCU "${IN_APPS}" QuietUninstallString '"$INSTDIR\Uninstall.exe" /S'
  WriteRegDWORD HKCU "${IN_APPS}" EstimatedSize ${SIZE_KB}
  WriteRegDWORD HKCU "${IN_APPS}" NoModify 1
  WriteRegDWORD HKCU "${IN_APPS}" NoRepair 1

  ; The shortcuts start in this folder. A browser that they open inherits it, and would keep ours from being removed.
  SetOutPath $PROFILE
  CreateDirectory $SMPROGRAMS
  !insertmacro DeleteMenuItemsOfEveryLanguage ; Windows's language may have changed since the last installation
  CreateShortcut "$SMPROGRAMS\Adjourn.lnk" "${PYTHONW}" '${START_MENU} open' "${ICON}"
  CreateShortcut "$SMPROGRAMS\$(StopItem).lnk" "${PYTHONW}" '${START_MENU} stop' "${ICON}"
  CreateShortcut "$SMPROGRAMS\$(FolderItem).lnk" "${PYTHONW}" '${START_MENU} folder' "${ICON}"
SectionEnd

Function .onInstFailed
  SetOutPath $TEMP
  Call RemoveLeftovers
  RMDir $INSTDIR
FunctionEnd

Function OpenAdjourn
  Exec '"${PYTHONW}" ${START_MENU} open'
FunctionEnd

Function un.onInit
  !insertmacro OnlyOneAtATime
FunctionEnd

Section Uninstall
  Call un.StopAdjourn
  ${If} ${Errors}
    !insertmacro Fail $(StillRunning)
  ${EndIf}
  Delete "$SMPROGRAMS\Adjourn.lnk"
  !insertmacro DeleteMenuItemsOfEveryLanguage
  StrCpy $R0 "$INSTDIR\program"
  Call un.RemoveProgram
  Call un.RemoveLeftovers
  Delete "$INSTDIR\adjourn.exe"
  Delete "$INSTDIR\Licences.txt"
  Delete "$INSTDIR\Uninstall.exe"
  RMDir $INSTDIR
  DeleteRegKey HKCU "${IN_APPS}"
SectionEnd
