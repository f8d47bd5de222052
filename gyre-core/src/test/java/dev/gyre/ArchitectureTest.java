package dev.gyre;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.GeneralCodingRules.NO_CLASSES_SHOULD_ACCESS_STANDARD_STREAMS;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaField;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CORE = new ClassFileImporter().importPath("target/classes");

    @Test
    void packagesFormNoCycle() {
        slices().matching("dev.(**)").should().beFreeOfCycles().check(CORE);
    }

    @Test
    void theApiShowsOnlyItsOwnTypesAndJacksonsTrees() {
        Stream<JavaClass> shown = CORE.stream()
                .filter(type -> isVisible(type) && !type.getPackageName().contains(".internal"))
                .flatMap(ArchitectureTest::typesInSignatures)
                .flatMap(type -> type.getAllInvolvedRawTypes().stream())
                .filter(type -> !type.isPrimitive());

        assertThat(shown.map(JavaClass::getPackageName).distinct())
                .contains("dev.gyre.event")
                .allMatch(name -> name.matches("java\\..*|dev\\.gyre(\\.\\w+)?|tools\\.jackson\\.databind(\\.node)?"));
    }

    @Test
    void onlyTheEntryPointsKnowTheEngine() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.gyre", "..internal.engine")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("..internal.engine")
                .check(CORE);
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

    private static Stream<JavaType> typesInSignatures(JavaClass type) {
        List<JavaType> types = new ArrayList<>(type.getInterfaces());
        type.getSuperclass().ifPresent(types::add);
        type.getFields().stream()
                .filter(ArchitectureTest::isVisible)
                .map(JavaField::getType)
                .forEach(types::add);
        for (JavaCodeUnit method : type.getCodeUnits()) {
            if (isVisible(method)) {
                types.add(method.getReturnType());
                types.addAll(method.getParameterTypes());
                types.addAll(method.getExceptionTypes());
            }
        }
        return types.stream();
    }

    private static boolean isVisible(HasModifiers element) {
        return element.getModifiers().contains(JavaModifier.PUBLIC)
                || element.getModifiers().contains(JavaModifier.PROTECTED);
    }
}
