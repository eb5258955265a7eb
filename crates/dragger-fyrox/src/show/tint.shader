(
    name: "DraggerTint",
    resources: [
        (name: "properties", kind: PropertyGroup([(name: "tint", kind: Color(r: 255, g: 255, b: 255, a: 255))]), binding: 0),
        (name: "fyrox_instanceData", kind: PropertyGroup([]), binding: 1),
    ],
    disabled_passes: ["GBuffer", "DirectionalShadow", "PointShadow", "SpotShadow"],
    passes: [
        (
            name: "Forward",
            draw_parameters: DrawParameters(
                cull_face: Some(Back),
                color_write: ColorMask(red: true, green: true, blue: true, alpha: false),
                depth_write: false,
                stencil_test: None,
                depth_test: Some(LessOrEqual),
                blend: Some(BlendParameters(
                    func: BlendFunc(sfactor: SrcAlpha, dfactor: OneMinusSrcAlpha, alpha_sfactor: One, alpha_dfactor: Zero),
                    equation: BlendEquation(rgb: Add, alpha: Add),
                )),
                stencil_op: StencilOp(fail: Keep, zfail: Keep, zpass: Keep, write_mask: 0xFFFF_FFFF),
                scissor_box: None,
            ),
            vertex_shader: r#"
                layout(location = 0) in vec3 vertexPosition;
                out vec3 world;

                void main() {
                    world = (fyrox_instanceData.worldMatrix * vec4(vertexPosition, 1.0)).xyz;
                    gl_Position = fyrox_instanceData.worldViewProjection * vec4(vertexPosition, 1.0);
                    // A little toward the camera, so that it wins over a face in the same place.
                    gl_Position.z -= 0.00002 * gl_Position.w;
                }
            "#,
            fragment_shader: r#"
                in vec3 world;
                out vec4 FragColor;

                void main() {
                    vec3 normal = normalize(cross(dFdx(world), dFdy(world)));
                    float light = 0.45 + 0.55 * abs(dot(normal, normalize(vec3(0.3, 0.85, 0.5))));
                    FragColor = vec4(pow(properties.tint.rgb, vec3(2.2)) * light, properties.tint.a);
                }
            "#,
        ),
    ],
)
