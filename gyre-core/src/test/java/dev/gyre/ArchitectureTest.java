package dev.gyre;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.GeneralCodingRules.NO_CLASSES_SHOULD_ACCESS_STANDARD_STREAMS;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CORE = new ClassFileImporter().importPath("target/classes");

    @Test
    void packagesFormNoCycle() {
        slices().matching("dev.(**)").should().beFreeOfCycles().check(CORE);
    }

    @Test
    void theLibraryPrintsNothing() {
        NO_CLASSES_SHOULD_ACCESS_STANDARD_STREAMS.check(CORE);
    }

    @Test
    void onlyTheEntryPointReadsTheEnvironmentOfTheProcess() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.gyre", "dev.gyre.internal.process")
                .should()
                .callMethod(System.class, "getenv")
                .orShould()
                .callMethod(System.class, "getenv", String.class)
                .check(CORE);
    }

    @Test
    void theLoopKnowsNoFeature() {
        noClasses()
                .that()
                .resideInAPackage("..internal.loop")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "..internal.tool..",
                        "..internal.hook..",
                        "..internal.undo..",
                        "..internal.model..",
                        "..internal.store..")
                .check(CORE);
    }
}
