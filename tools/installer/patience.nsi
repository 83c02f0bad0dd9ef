; The installer and the uninstaller. build.py defines VERSION, PAYLOAD, ICON, SIDE, KILOBYTES, COMPRESSOR
; and OUTPUT.
;
; The new files are unpacked beside the old ones first, so a full disk harms nothing. Only then is the game
; closed, and the old files exchanged for the new. Profiles are in another folder, which is never touched.

Unicode true
Target amd64-unicode
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor ${COMPRESSOR}
AllowSkipFiles off

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh

!define GAME "Patience Game.exe"
!define CONSOLE "patience.exe"
!define LIST "installed.txt"  ; Every other file, and then every folder, deepest first.
!define NEW "$INSTDIR\.patience-new"
!define KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Patience"
!define GAME_WAS_OPEN 10  ; As in closing.py.

Name Patience
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Patience"
InstallDirRegKey HKCU "${KEY}" InstallLocation
BrandingText "Patience ${VERSION}"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${SIDE}"
!define MUI_WELCOMEPAGE_TITLE "$(WelcomeTitle)"
!define MUI_WELCOMEPAGE_TEXT "$(Welcome)"
!define MUI_FINISHPAGE_TITLE "$(FinishTitle)"
!define MUI_FINISHPAGE_TEXT "$(Finish)"
!define MUI_FINISHPAGE_RUN "$INSTDIR\${GAME}"
!define MUI_FINISHPAGE_RUN_TEXT "$(StartNow)"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(Removing)"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE Dutch

!macro Text NAME ENGLISH DUTCH
    LangString ${NAME} ${LANG_ENGLISH} "${ENGLISH}"
    LangString ${NAME} ${LANG_DUTCH} "${DUTCH}"
!macroend
!insertmacro Text WelcomeTitle "Install Patience" "Patience installeren"
!insertmacro Text Welcome \
    "Patience is a card game that you play by voice. It needs no internet, and your voice stays on this computer.$\n$\nInstall it while logged in as the person who will play.$\n$\nIf Patience is open now, it will be closed. Saved games and words are kept." \
    "Patience is een kaartspel dat je met je stem speelt. Er is geen internet nodig, en je stem blijft op deze computer.$\n$\nInstalleer het onder het account van degene die gaat spelen.$\n$\nAls Patience nu open is, wordt het gesloten. Bewaarde spellen en woorden blijven."
!insertmacro Text FinishTitle "Patience is ready" "Patience is klaar"
!insertmacro Text Finish \
    "You will find it on the desktop and in the Start menu.$\n$\nPlug in a microphone, if this computer has none." \
    "Je vindt het op het bureaublad en in het menu Start.$\n$\nSluit een microfoon aan, als deze computer er geen heeft."
!insertmacro Text StartNow "Start Patience now" "Patience nu starten"
!insertmacro Text Removing \
    "Patience will be closed and removed. Every player's games and words are kept, for when it is installed again." \
    "Patience wordt gesloten en verwijderd. De spellen en woorden van alle spelers blijven bewaard, voor als het opnieuw wordt geïnstalleerd."
!insertmacro Text Summary "Klondike played by voice" "Patience spelen met je stem"
!insertmacro Text TooOld "Patience needs Windows 10 or later." "Patience heeft Windows 10 of nieuwer nodig."
!insertmacro Text Twice \
    "Patience is already being installed or removed, in another window." \
    "Patience wordt al geïnstalleerd of verwijderd, in een ander venster."
!insertmacro Text NoRoom \
    "The files could not be written to $INSTDIR. Free some space on the disk, and try again. Nothing was changed." \
    "De bestanden konden niet naar $INSTDIR worden geschreven. Maak ruimte vrij op de schijf en probeer het opnieuw. Er is niets veranderd."
!insertmacro Text InUse \
    "Another program is using Patience's files. Restart the computer, and try again. Saved games and words are safe." \
    "Een ander programma gebruikt de bestanden van Patience. Start de computer opnieuw op en probeer het nog eens. Bewaarde spellen en woorden zijn veilig."

Var WasOpen

!macro Fail MESSAGE
    MessageBox MB_ICONSTOP "${MESSAGE}" /SD IDOK
    SetErrorLevel 2
    Abort
!macroend

; A double click is easily made twice, and two installers would spoil each other's files.
!macro OneAtATime
    System::Call 'kernel32::CreateMutex(p 0, i 0, t "Patience installer") p .r0 ?e'
    Pop $0
    ${If} $0 = 183  ; ERROR_ALREADY_EXISTS
        !insertmacro Fail "$(Twice)"
    ${EndIf}
!macroend

; A virus scanner, or a process that is just ending, may hold a file for a moment.
!macro Insist COMMAND
    ${For} $9 1 50
        ClearErrors
        ${COMMAND}
        ${IfNot} ${Errors}
            ${Break}
        ${ElseIf} $9 = 50
            !insertmacro Fail "$(InUse)"
        ${EndIf}
        Sleep 200
    ${Next}
!macroend

; Runs the macro EACH with $1 set to each line of the list, and $2 to that line's last character.
!macro ForListed EACH
    ClearErrors
    FileOpen $0 "$INSTDIR\${LIST}" r
    ${IfNot} ${Errors}
        ${Do}
            FileReadUTF16LE $0 $1
            StrCpy $1 $1 -2
            ${If} $1 == ""
                ${Break}
            ${EndIf}
            StrCpy $2 $1 "" -1
            !insertmacro ${EACH}
        ${Loop}
        FileClose $0
    ${EndIf}
!macroend

!macro RemoveOne
    ${If} $2 == "\"
        RMDir "$INSTDIR\$1"  ; It stays if somebody has put a file of their own in it.
    ${Else}
        !insertmacro Insist `Delete "$INSTDIR\$1"`
    ${EndIf}
!macroend

!macro MoveIn NAME
    !insertmacro Insist `Delete "$INSTDIR\${NAME}"`
    !insertmacro Insist `Rename "${NEW}\${NAME}" "$INSTDIR\${NAME}"`
!macroend

!macro MoveOne
    ${If} $2 != "\"
        ${GetParent} "$INSTDIR\$1" $3
        CreateDirectory $3
        !insertmacro MoveIn $1
    ${EndIf}
!macroend

; The executables go first and come last, so that half a game can never be started.
!macro RemoveInstalled CLOSER
    ${If} ${FileExists} "$INSTDIR\${GAME}"
    ${OrIf} ${FileExists} "$INSTDIR\${CONSOLE}"
        ExecWait '"${CLOSER}\${GAME}" --close-all-in "$INSTDIR\."' $WasOpen
    ${EndIf}
    !insertmacro Insist `Delete "$INSTDIR\${GAME}"`
    !insertmacro Insist `Delete "$INSTDIR\${CONSOLE}"`
    !insertmacro ForListed RemoveOne
!macroend

Function .onInit
    ${IfNot} ${AtLeastWin10}
        !insertmacro Fail "$(TooOld)"
    ${EndIf}
    !insertmacro OneAtATime
FunctionEnd

Function .onInstFailed
    SetOutPath $TEMP
    RMDir /r "${NEW}"
FunctionEnd

Section
    SetDetailsPrint none
    RMDir /r "${NEW}"
    ClearErrors
    SetOutPath "${NEW}"
    File /r "${PAYLOAD}/*"
    WriteUninstaller "${NEW}\Uninstall.exe"
    ${If} ${Errors}
        !insertmacro Fail "$(NoRoom)"
    ${EndIf}
    SetOutPath $INSTDIR

    !insertmacro RemoveInstalled "${NEW}"
    !insertmacro MoveIn "${LIST}"
    !insertmacro MoveIn Uninstall.exe
    !insertmacro ForListed MoveOne
    !insertmacro MoveIn "${CONSOLE}"
    !insertmacro MoveIn "${GAME}"
    RMDir /r "${NEW}"

    CreateDirectory $SMPROGRAMS
    CreateShortcut "$SMPROGRAMS\Patience.lnk" "$INSTDIR\${GAME}" "" "$INSTDIR\${GAME}" 0 SW_SHOWNORMAL "" "$(Summary)"
    CreateShortcut "$DESKTOP\Patience.lnk" "$INSTDIR\${GAME}" "" "$INSTDIR\${GAME}" 0 SW_SHOWNORMAL "" "$(Summary)"
    WriteRegStr HKCU "${KEY}" DisplayName Patience
    WriteRegStr HKCU "${KEY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${KEY}" DisplayIcon "$INSTDIR\${GAME}"
    WriteRegStr HKCU "${KEY}" InstallLocation $INSTDIR
    WriteRegStr HKCU "${KEY}" UninstallString '"$INSTDIR\Uninstall.exe"'
    WriteRegStr HKCU "${KEY}" QuietUninstallString '"$INSTDIR\Uninstall.exe" /S'
    WriteRegDWORD HKCU "${KEY}" EstimatedSize ${KILOBYTES}
    WriteRegDWORD HKCU "${KEY}" NoModify 1
    WriteRegDWORD HKCU "${KEY}" NoRepair 1

    ; With no last page to offer it, a player who cannot start the game gets it back.
    ${If} ${Silent}
    ${AndIf} $WasOpen = ${GAME_WAS_OPEN}
        Exec '"$INSTDIR\${GAME}"'
    ${EndIf}
SectionEnd

Function un.onInit
    !insertmacro OneAtATime
FunctionEnd

Section Uninstall
    SetDetailsPrint none
    SetOutPath $TEMP
    !insertmacro RemoveInstalled $INSTDIR
    Delete "$SMPROGRAMS\Patience.lnk"
    Delete "$SMSTARTUP\Patience.lnk"
    Delete "$DESKTOP\Patience.lnk"
    DeleteRegKey HKCU "${KEY}"
    RMDir /r "${NEW}"
    Delete "$INSTDIR\${LIST}"
    Delete "$INSTDIR\Uninstall.exe"
    RMDir $INSTDIR
SectionEnd
